#pragma once

// flow's places in the user's home, as the XDG variables name them.

#include <cstdint>
#include <filesystem>

namespace flow {

std::filesystem::path user_config_folder();
/// The default for the JobManager at that port.
std::filesystem::path user_state_folder(std::uint16_t port);
std::filesystem::path user_cache_folder();

/// Makes it and its missing parents, for their owner only.
void create_private_folder(const std::filesystem::path& folder);

}  // namespace flow
