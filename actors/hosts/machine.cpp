#include "actors/hosts/machine.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sched.h>
#include <unistd.h>

#include <fmt/core.h>

#include "libflow/formats/bytes/running_hash.hpp"

namespace flow {

Resources machine_resources() {
  cpu_set_t allowed{};
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  const auto cores = static_cast<std::uint32_t>(std::max(CPU_COUNT(&allowed), 1));
  std::error_code no_disk;
  const std::filesystem::space_info disk = std::filesystem::space(".", no_disk);
  return {.slots = cores,
          .cores = cores,
          .memory_bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGE_SIZE)),
          .disk_bytes = no_disk ? 0 : disk.available};
}

std::uint64_t network_speed() {
  std::int64_t fastest = 0;
  std::error_code no_interfaces;
  for (const auto& interface : std::filesystem::directory_iterator("/sys/class/net", no_interfaces)) {
    std::int64_t megabits = 0;
    std::ifstream(interface.path() / "speed") >> megabits;
    fastest = std::max(fastest, megabits);
  }
  return static_cast<std::uint64_t>(fastest) * 1'000'000;
}

std::string executable_fingerprint() {
  static const std::string fingerprint = [] {
    const std::string path = "/proc/self/exe";
    FileSystem& files = local_file_system();
    return fmt::format("{:016x}", formats::hash_range(*files.open(path), 0, files.find(path).value().size).value());
  }();
  return fingerprint;
}

}  // namespace flow
