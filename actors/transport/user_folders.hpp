#pragma once

// flow's places in the user's home, as the XDG variables name them.

#include <filesystem>

namespace flow {

std::filesystem::path user_config_folder();
std::filesystem::path user_state_folder();
std::filesystem::path user_cache_folder();

/// Makes it and its missing parents, for their owner only.
void create_private_folder(const std::filesystem::path& folder);

}  // namespace flow
