#include "libflow/formats/file_changes.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/csv/row_boundary.hpp"
#include "libflow/formats/file_layout.hpp"
#include "libflow/formats/file_listing.hpp"

namespace flow {
namespace {

using formats::FileLayout;
using formats::OpenFile;

/// The splits of one file, in order.
using Splits = std::vector<FileSplit*>;

bool is_finished(const FileSplit* split) { return split->begin == split->end; }
/// Every split that was opened has read the header.
bool has_read_rows(const FileSplit* split) { return split->read.size() > 1; }

bool holds_what_was_read(const OpenFile& file, const Splits& splits) {
  return std::ranges::all_of(splits, [&](const FileSplit* split) {
    return std::ranges::all_of(split->read, [&](const ReadRange& range) { return is_unchanged(file, range); });
  });
}

/// An edit can move rows, or put a line end within quotes, and yet leave the file's size as it was.
bool ends_with_a_row(const OpenFile& file, const FileLayout& layout, const FileSplit& split) {
  if (layout.format == Format::csv) {
    const std::uint64_t begin = std::max(split.begin, layout.data_begin);
    return formats::walk_to_row(file, layout.csv.dialect, begin, split.end) == split.end;
  }
  char last = 0;
  return file.bytes->read_at(split.end - 1, {&last, 1}) == 1 && last == layout.line_end;
}

/// Joins the splits whose cuts no longer hold, and has the last one end with the file.
void mend_cuts(const OpenFile& file, const FileLayout& layout, const Splits& splits, std::uint64_t size) {
  const bool resized = size != splits.back()->end;
  FileSplit* open = nullptr;
  for (FileSplit* split : splits) {
    const bool may_stay = !resized || has_read_rows(split);
    if (open == nullptr || (may_stay && ends_with_a_row(file, layout, *open))) {
      open = is_finished(split) ? nullptr : split;
    } else if (has_read_rows(split)) {
      refuse_changed(file.path);
    } else {
      open->end = split->end;
      *split = {file.path};
    }
  }
  if (open != nullptr) open->end = std::max(size, open->begin);
}

class Refit {
 public:
  Refit(FileSystem& files, const FileInput& input, const Schema& schema, const TimeZone& zone)
      : files_(files), input_(input), schema_(schema), zone_(zone) {}

  /// Returns the splits to add.
  std::vector<FileSplit> fit(std::vector<FileSplit>& splits) {
    std::map<std::filesystem::path, Splits> known;
    for (FileSplit& split : splits) {
      if (split.end > 0) known[whole_path(split.path)].push_back(&split);
    }
    unknown_ = list_input_files(files_, input_.path).value_or(std::vector<FileInfo>());
    std::erase_if(unknown_, [&](const FileInfo& file) { return known.contains(whole_path(file.path)); });

    for (const auto& [path, of_file] : known) fit_file(of_file);
    for (const FileInfo& file : unknown_) add(OpenFile(files_, file.path, input_.encoding), 0, file.size);
    return std::move(added_);
  }

 private:
  void fit_file(const Splits& splits) {
    std::optional<FileInfo> info = files_.find(splits.front()->path);
    if (!info) info = find_renamed(splits);
    // A file that was read to its end may since have been moved away.
    if (!info && std::ranges::all_of(splits, is_finished)) return;
    const OpenFile file(files_, splits.front()->path, input_.encoding);
    if (!holds_what_was_read(file, splits)) refuse_changed(file.path);

    const std::uint64_t end = splits.back()->end;
    const bool read_to_its_end = is_finished(splits.back());
    if (!std::ranges::all_of(splits, is_finished)) {
      const std::uint64_t size = file.plain ? info->size : formats::FileWindow::end_of_file;
      mend_cuts(file, formats::detect_layout(file, input_, schema_, zone_), splits, size);
    }
    if (read_to_its_end && file.has_byte_at(end)) add(file, start_of_new_rows(file, end), info->size);
  }

  /// To take a file that was moved or compressed for a new one would count its rows twice.
  std::optional<FileInfo> find_renamed(const Splits& splits) {
    if (std::ranges::none_of(splits, has_read_rows)) return take_renamed(splits, same_name(splits));
    const auto same_rows = [&](const FileInfo& other) {
      return holds_what_was_read(OpenFile(files_, other.path, input_.encoding), splits);
    };
    auto found =
        take_renamed(splits, [&](const FileInfo& other) { return same_name(splits)(other) && same_rows(other); });
    if (found) return found;
    return take_renamed(splits,
                        [&](const FileInfo& other) { return other.size == splits.back()->end && same_rows(other); });
  }

  /// Whether a file's name is that of the splits', perhaps with more at its end.
  static std::function<bool(const FileInfo&)> same_name(const Splits& splits) {
    return [name = std::filesystem::path(splits.front()->path).filename().string()](const FileInfo& other) {
      return std::string_view(other.path).substr(other.path.rfind('/') + 1).starts_with(name);
    };
  }

  std::optional<FileInfo> take_renamed(const Splits& splits, const std::function<bool(const FileInfo&)>& is_it) {
    const auto found = std::ranges::find_if(unknown_, is_it);
    if (found == unknown_.end()) return std::nullopt;
    FileInfo renamed = std::move(*found);
    unknown_.erase(found);
    for (FileSplit* split : splits) split->path = renamed.path;
    return renamed;
  }

  void add(const OpenFile& file, std::uint64_t begin, std::uint64_t size) {
    const FileLayout layout = formats::detect_layout(file, input_, schema_, zone_);
    cut_into_splits(file, layout, begin, file.plain ? size : formats::FileWindow::end_of_file, input_.split_bytes,
                    added_);
  }

  FileSystem& files_;
  const FileInput& input_;
  const Schema& schema_;
  const TimeZone& zone_;
  std::vector<FileInfo> unknown_;
  std::vector<FileSplit> added_;
};

}  // namespace

void fit_to_current_files(FileSystem& files, const FileInput& input, const Schema& schema, const TimeZone& zone,
                          std::vector<FileSplit>& splits) {
  std::ranges::move(Refit(files, input, schema, zone).fit(splits), std::back_inserter(splits));
}

ReadRange hashed(const OpenFile& file, std::uint64_t begin, std::uint64_t end) {
  return {begin, end, formats::hash_range(*file.bytes, begin, end).value_or(0)};
}

bool is_unchanged(const OpenFile& file, const ReadRange& range) {
  return formats::hash_range(*file.bytes, range.begin, range.end) == range.hash;
}

void refuse_changed(const std::string& path) {
  throw FileChanged(
      fmt::format("{} has changed where the job had already read it\n"
                  "  Put the file back as it was, give new rows a file of another name, or start over with --fresh.",
                  path));
}

std::uint64_t start_of_new_rows(const OpenFile& file, std::uint64_t old_end) {
  if (old_end == 0) return 0;
  std::string seam(3, '\0');
  seam.resize(file.bytes->read_at(old_end - 1, seam));
  if (seam.size() < 2 || seam[0] == '\n') return old_end;
  if (seam.substr(1) == "\r\n") return old_end + 2;
  if (seam[1] == '\n' || seam[1] == '\r') return old_end + 1;
  if (seam[0] != '\r') refuse_changed(file.path);
  return old_end;
}

}  // namespace flow
