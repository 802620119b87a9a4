#include "libflow/formats/file_changes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/bytes/running_hash.hpp"

namespace flow {
namespace {

bool is_unchanged(InputFile& file, const ReadRange& range) {
  return formats::hash_range(file, range.begin, range.end) == range.hash;
}

/// An edit can move rows and yet leave the file's size as it was.
bool starts_a_line(InputFile& file, const FileSplit& split) {
  char before = 0;
  return split.begin == 0 || split.begin == split.end ||
         (file.read_at(split.begin - 1, {&before, 1}) == 1 && (before == '\n' || before == '\r'));
}

/// Rows may have moved, so the cuts between unread splits no longer hold.
void undo_unread_cuts(std::span<FileSplit> splits, std::uint64_t size) {
  FileSplit* open = nullptr;
  for (FileSplit& split : splits) {
    // Every split that was opened has read the header.
    if (open != nullptr && split.read.size() <= 1) {
      open->end = split.end;
      split.begin = split.end;
    } else {
      open = split.begin < split.end ? &split : nullptr;
    }
  }
  if (open != nullptr) open->end = std::max(size, open->begin);
}

void fit_to_current_file(FileSystem& files, std::span<FileSplit> splits, const std::function<void(std::string)>& warn) {
  const std::string& path = splits.front().path;
  const std::optional<FileInfo> info = files.find(path);
  // A file that was read to its end may since have been moved away.
  if (!info && std::ranges::all_of(splits, [](const FileSplit& split) { return split.begin == split.end; })) return;
  const auto file = files.open(path);
  for (const FileSplit& split : splits) {
    if (std::ranges::all_of(split.read, [&](const ReadRange& range) { return is_unchanged(*file, range); })) continue;
    throw Error(
        fmt::format("{} has changed where the job had already read it\n"
                    "  Put the file back as it was, or start over with --fresh.",
                    path));
  }
  const auto last = std::ranges::max_element(splits, {}, &FileSplit::end);
  const bool cuts_hold =
      std::ranges::all_of(splits, [&](const FileSplit& split) { return starts_a_line(*file, split); });
  if (info->size != last->end || !cuts_hold) undo_unread_cuts(splits, info->size);
  if (std::ranges::max_element(splits, {}, &FileSplit::end)->end < info->size) {
    warn(path +
         " has grown since the job read its end, and the new rows are left out\n  To take them in, start over with "
         "--fresh.");
  }
}

}  // namespace

void fit_to_current_files(FileSystem& files, std::span<FileSplit> splits,
                          const std::function<void(std::string)>& warn) {
  for (auto first = splits.begin(); first != splits.end();) {
    const auto end =
        std::find_if(first, splits.end(), [&](const FileSplit& split) { return split.path != first->path; });
    fit_to_current_file(files, {first, end}, warn);
    first = end;
  }
}

}  // namespace flow
