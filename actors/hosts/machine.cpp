#include "actors/hosts/machine.hpp"

#include <algorithm>
#include <filesystem>
#include <sched.h>
#include <unistd.h>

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

}  // namespace flow
