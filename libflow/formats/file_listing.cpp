#include "libflow/formats/file_listing.hpp"

#include <algorithm>
#include <array>
#include <fnmatch.h>
#include <span>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

using Names = std::span<const std::string>;

bool is_skipped(const std::string& name) { return name.starts_with('.') || name.starts_with('_'); }

bool matches(const std::string& pattern, const std::string& name) {
  return pattern == name ||
         ((!is_skipped(name) || is_skipped(pattern)) && ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0);
}

std::vector<std::string> names_in(const std::filesystem::path& path) {
  std::vector<std::string> names(path.begin(), path.end());
  std::erase(names, "");
  return names;
}

/// Adds the files at or below `entry` whose way from there starts as the patterns say.
void collect(FileSystem& files, const FileInfo& entry, Names patterns, std::vector<FileInfo>& found) {
  if (!patterns.empty() && patterns.front() == "**") collect(files, entry, patterns.subspan(1), found);
  if (entry.kind == FileKind::folder) {
    for (FileInfo& child : files.list(entry.path)) {
      if (entry.path == "." && child.path.starts_with("./")) child.path.erase(0, 2);
      if (!matches(patterns.empty() ? "*" : patterns.front(), std::filesystem::path(child.path).filename())) continue;
      collect(files, child, patterns.empty() || patterns.front() == "**" ? patterns : patterns.subspan(1), found);
    }
  } else if (patterns.empty() && entry.kind == FileKind::file) {
    found.push_back(entry);
  } else if (patterns.empty()) {
    throw Error(
        fmt::format("{} is a pipe, a device or a broken link, not a file\n"
                    "  Save it to a file, or read it as flow::standard_input<Type>(), which cannot be read again.",
                    entry.path));
  }
}

/// Whether `collect` would take a file at the end of that way.
bool leads_along(Names patterns, Names way) {
  if (patterns.empty()) return std::ranges::none_of(way, is_skipped);
  const bool any_depth = patterns.front() == "**";
  if (any_depth && leads_along(patterns.subspan(1), way)) return true;
  return !way.empty() && matches(patterns.front(), way.front()) &&
         leads_along(any_depth ? patterns : patterns.subspan(1), way.subspan(1));
}

}  // namespace

bool is_pattern(const std::string& path) { return path.find_first_of("*?[") != std::string::npos; }

std::optional<std::vector<FileInfo>> list_input_files(FileSystem& files, const std::string& path) {
  std::optional<FileInfo> root = files.find(path);
  std::vector<std::string> patterns;
  if (!root && is_pattern(path)) {
    // As much of the path as exists is taken literally, brackets and all.
    for (std::filesystem::path start = path; !root && start.has_relative_path();) {
      if (start.has_filename()) patterns.insert(patterns.begin(), start.filename());
      start = start.parent_path();
      root = files.find(start.empty() ? "." : start.string());
    }
    if (patterns.empty() || !is_pattern(patterns.front())) return std::nullopt;
  }
  if (!root) return std::nullopt;

  std::vector<FileInfo> found;
  collect(files, *root, patterns, found);
  if (std::ranges::count(patterns, "**") > 0) {
    std::ranges::sort(found, {}, &FileInfo::path);
    found.erase(std::ranges::unique(found, {}, &FileInfo::path).begin(), found.end());
  }
  return found;
}

bool has_moved(FileSystem& files, const FileInfo& listed) {
  const std::optional<FileInfo> file = files.find(listed.path);
  return !file || file->identity != listed.identity;
}

void refuse_missing_input(const std::string& path) {
  throw Error(fmt::format("cannot read {}: {}", path, is_pattern(path) ? "no file matches" : "no such file or folder"));
}

bool input_includes(const std::string& input, const std::string& folder) {
  const std::vector<std::string> patterns = names_in(whole_path(input));
  return std::ranges::any_of(std::array{"part-0.jsonl", "part-0.csv", "part-0.txt"}, [&](const char* part) {
    return leads_along(patterns, names_in(whole_path(folder) / part));
  });
}

std::filesystem::path whole_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

}  // namespace flow
