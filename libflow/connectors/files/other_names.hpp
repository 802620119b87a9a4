#pragma once

#include <filesystem>
#include <vector>

#include "libflow/formats/file_splits.hpp"

namespace flow {

/// How much of each end of a file tells it from others.
inline constexpr std::uint64_t telling_bytes = 4096;

/// Whether compression, after a rotation or not, may have given the file at `original` that name.
bool may_be_archive_of(const std::filesystem::path& path, const std::filesystem::path& original);

/// Keeps one name of a file that has several, through links.
void drop_aliases(std::vector<FileInfo>& listed, FileSystem& files);

/// Whether the split's path leads to its file, as far as a quick look tells.
bool is_in_place(const FileSplit& split, FileSystem& files, const FileInput& input);

/// The split, in case its file has been renamed or compressed.
FileSplit under_its_present_name(FileSplit split, FileSystem& files, const FileInput& input);

}  // namespace flow
