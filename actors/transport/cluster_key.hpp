#pragma once

#include <array>
#include <filesystem>
#include <string>

namespace flow {

/// The secret that every process of a cluster holds. Whoever has it can run programs there.
using ClusterKey = std::array<unsigned char, 32>;

/// What `FLOW_KEY_FILE` names, or else a file in the user's config folder.
std::filesystem::path key_file();

/// Throws an `Error` if the file is missing or holds no key.
ClusterKey read_key(const std::filesystem::path& file);

/// 64 random hex digits.
std::string make_secret();

/// Makes a random key that only its owner can read, unless there is one. Returns whether it has.
bool make_key_if_missing(const std::filesystem::path& file);

}  // namespace flow
