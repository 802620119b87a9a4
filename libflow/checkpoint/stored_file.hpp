#pragma once

// Every file of a checkpoint: "flowstat", a 32-bit format version and a 32-bit count of blocks; then for each block
// its 64-bit size and XXH3 checksum; then the blocks. All numbers are little-endian.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "libflow/platform/file_system.hpp"
#include "messages/ids.hpp"

namespace flow {

inline constexpr std::uint32_t state_format_version = 1;

/// Creates the file, and syncs it.
void write_stored_file(FileSystem& files, const std::string& path, std::span<const Bytes> blocks);

/// Reads the blocks from `first` up to `end`, and leaves the others empty.
/// Throws an `Error` if the file is damaged or of a later format.
std::vector<Bytes> read_stored_file(FileSystem& files, const std::string& path, std::size_t first = 0,
                                    std::size_t end = SIZE_MAX);

}  // namespace flow
