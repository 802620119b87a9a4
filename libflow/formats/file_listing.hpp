#pragma once

// Which files an input's path stands for: a file, all below a folder, or all that a pattern with `*`, `?`, `[...]` or
// `**` matches. Names that start with `.` or `_` are skipped, unless the path spells that start out.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libflow/platform/file_system.hpp"

namespace flow {

/// In order of their names. Empty if the path, or for a pattern the folder that it starts in, is missing.
/// Throws an `Error` if one of them is not a regular file.
std::optional<std::vector<FileInfo>> list_input_files(FileSystem& files, const std::string& path);

/// Throws the `Error` for a path that stands for nothing.
[[noreturn]] void refuse_missing_input(const std::string& path);

bool is_pattern(const std::string& path);

/// Whether reading `input` would take in files written to `folder`. It goes by their names, and follows no links.
bool input_includes(const std::string& input, const std::string& folder);

/// One spelling for all of a path's.
std::filesystem::path whole_path(const std::string& path);

/// Whether a file has left its name since it was listed.
bool has_moved(FileSystem& files, const FileInfo& listed);

}  // namespace flow
