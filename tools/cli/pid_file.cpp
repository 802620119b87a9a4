#include "tools/cli/pid_file.hpp"

#include <fcntl.h>

namespace flow {
namespace {

constexpr struct flock whole_file{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 0, .l_pid = 0};

}  // namespace

Descriptor hold_pid_file(const std::filesystem::path& file) {
  Descriptor held(
      check_call(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), "cannot make " + file.string()));
  check_call(::fcntl(held.get(), F_SETLK, &whole_file), "another server has " + file.string());
  const std::string id = std::to_string(::getpid()) + "\n";
  check_call(::ftruncate(held.get(), 0), "cannot write " + file.string());
  check_call(static_cast<int>(::write(held.get(), id.data(), id.size())), "cannot write " + file.string());
  return held;
}

std::optional<pid_t> holder_of(const std::filesystem::path& file) {
  const Descriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  struct flock lock = whole_file;
  const bool is_held = ::fcntl(opened.get(), F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK && lock.l_pid > 0;
  return is_held ? std::optional(lock.l_pid) : std::nullopt;
}

}  // namespace flow
