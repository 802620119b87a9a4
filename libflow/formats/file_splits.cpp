#include "libflow/formats/file_splits.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/csv/row_boundary.hpp"
#include "libflow/formats/file_layout.hpp"
#include "libflow/formats/values/field_names.hpp"
#include "libflow/formats/values/time_format.hpp"

namespace flow {
namespace {

using formats::FileLayout;
using formats::FileWindow;
using formats::OpenFile;

void check_options(const FileInput& input, const Schema& schema, const TimeZone& zone) {
  if (input.separator && std::string_view("\"\r\n").find(*input.separator) != std::string_view::npos) {
    throw Error("a quote or a line end cannot be the .separator(...)");
  }
  if (input.decimal_mark && input.decimal_mark != '.' && input.decimal_mark != ',') {
    throw Error("the .decimal_mark(...) must be '.' or ','");
  }
  formats::check_renamed_fields(input, schema);
  [[maybe_unused]] const formats::TimeFormat checked(input.time_format, zone);
}

bool is_skipped(const std::string& name) { return name.starts_with('.') || name.starts_with('_'); }

void collect_files(FileSystem& files, const FileInfo& entry, std::vector<FileInfo>& found) {
  switch (entry.kind) {
    case FileKind::file: found.push_back(entry); break;
    case FileKind::folder:
      for (const FileInfo& child : files.list(entry.path)) {
        if (!is_skipped(child.path.substr(child.path.rfind('/') + 1))) collect_files(files, child, found);
      }
      break;
    case FileKind::other:
      throw Error(
          fmt::format("{} is a pipe, a device or a broken link, not a file\n"
                      "  A job must be able to read its input again after a failure, so save it to a file.",
                      entry.path));
  }
}

/// The start of a record at `target` or soon after it. One is known to start at `previous`, which is before `target`.
std::optional<std::uint64_t> find_cut(const OpenFile& file, const FileLayout& layout, std::uint64_t previous,
                                      std::uint64_t target) {
  const bool is_csv = layout.format == Format::csv;
  // Deducing can take as much reading as the longest record, so a shorter way is walked.
  if (is_csv && target - previous <= formats::max_record_bytes) {
    return formats::walk_to_row(file, layout.csv.dialect, previous, target);
  }
  FileWindow window(file, target - 1, FileWindow::end_of_file);
  if (!window.take_line(layout.line_end)) return std::nullopt;
  return is_csv ? formats::deduce_row(file, layout.csv.dialect, window.offset()) : window.offset();
}

void cut_into_splits(const OpenFile& file, const FileLayout& layout, std::uint64_t size, std::uint64_t split_bytes,
                     std::vector<FileSplit>& splits) {
  if (layout.data_begin >= size) return;
  const std::uint64_t length = size - layout.data_begin;
  const std::uint64_t pieces = (length - 1) / std::max<std::uint64_t>(split_bytes, 1) + 1;
  const std::uint64_t piece_bytes = (length - 1) / pieces + 1;

  std::uint64_t begin = layout.data_begin;
  std::uint64_t searched_to = begin;
  for (std::uint64_t target = begin + piece_bytes; target < size; target += piece_bytes) {
    if (target <= searched_to) continue;
    const auto cut = find_cut(file, layout, begin, target);
    searched_to = cut.value_or(target + formats::max_record_bytes);
    if (cut && *cut < size) splits.push_back({file.path, std::exchange(begin, *cut), *cut});
  }
  splits.push_back({file.path, begin, size});
}

std::filesystem::path whole(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

}  // namespace

std::vector<std::string> files_left_out(FileSystem& files, const FileInput& input, const Schema& schema,
                                        const TimeZone& zone, std::span<const FileSplit> splits) {
  std::set<std::filesystem::path> known;
  for (const FileSplit& split : splits) known.insert(whole(split.path));
  std::vector<FileInfo> found;
  if (const auto root = files.find(input.path)) collect_files(files, *root, found);
  std::vector<std::string> paths;
  for (const FileInfo& entry : found) {
    if (known.contains(whole(entry.path))) continue;
    try {
      if (formats::detect_layout(OpenFile(files, entry.path), input, schema, zone).data_begin >= entry.size) continue;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a file that will not be read need not be readable
    }
    paths.push_back(entry.path);
  }
  return paths;
}

bool input_includes(const std::string& input, const std::string& folder) {
  const std::filesystem::path way = whole(folder).lexically_relative(whole(input));
  // A way that leads out of the input starts with "..", which is skipped too.
  return way == "." || (!way.empty() && std::ranges::none_of(way, is_skipped));
}

std::vector<FileSplit> list_file_splits(FileSystem& files, const FileInput& input, const Schema& schema,
                                        const TimeZone& zone) {
  check_options(input, schema, zone);
  const auto root = files.find(input.path);
  if (!root) {
    const bool has_wildcard = input.path.find_first_of("*?") != std::string::npos;
    throw Error(fmt::format("cannot read {}: no such file or folder{}", input.path,
                            has_wildcard ? "\n  Wildcards are not expanded; name the folder." : ""));
  }
  std::vector<FileInfo> found;
  collect_files(files, *root, found);

  std::vector<FileSplit> splits;
  for (const FileInfo& entry : found) {
    const OpenFile file(files, entry.path);
    cut_into_splits(file, formats::detect_layout(file, input, schema, zone), entry.size, input.split_bytes, splits);
  }
  return splits;
}

}  // namespace flow
