#include "actors/storage/user_folders.hpp"

#include <pwd.h>
#include <unistd.h>

#include "libflow/error.hpp"
#include "libflow/platform/file_system.hpp"

namespace flow {
namespace {

std::filesystem::path user_folder(const char* variable, const char* in_home) {
  if (const char* named = std::getenv(variable); named != nullptr && *named == '/')
    return std::filesystem::path(named) / "flow";
  const char* home = std::getenv("HOME");
  if (const passwd* user = ::getpwuid(::getuid()); home == nullptr && user != nullptr) home = user->pw_dir;
  if (home == nullptr) throw Error(std::string("this user has no home folder\n  Set ") + variable + ".");
  return std::filesystem::path(home) / in_home / "flow";
}

}  // namespace

std::filesystem::path user_config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }
std::filesystem::path user_state_folder(std::uint16_t port) {
  return user_folder("XDG_STATE_HOME", ".local/state") / ("jobmanager-" + std::to_string(port));
}
std::filesystem::path user_cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

void create_private_folder(const std::filesystem::path& folder) {
  create_durable_folder(local_file_system(), folder, FolderAccess::owner_only);
}

}  // namespace flow
