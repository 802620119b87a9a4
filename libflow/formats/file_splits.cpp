#include "libflow/formats/file_splits.hpp"

#include <algorithm>
#include <utility>

#include "libflow/error.hpp"
#include "libflow/formats/csv/row_boundary.hpp"
#include "libflow/formats/file_layout.hpp"
#include "libflow/formats/file_listing.hpp"
#include "libflow/formats/values/field_names.hpp"
#include "libflow/formats/values/time_format.hpp"

namespace flow {
namespace {

using formats::FileLayout;
using formats::FileWindow;
using formats::OpenFile;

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

}  // namespace

void check_options(const FileInput& input, const Schema& schema, const TimeZone& zone) {
  if (input.separator && std::string_view("\"\r\n").contains(*input.separator)) {
    throw Error("a quote or a line end cannot be the .separator(...)");
  }
  if (input.decimal_mark && input.decimal_mark != '.' && input.decimal_mark != ',') {
    throw Error("the .decimal_mark(...) must be '.' or ','");
  }
  formats::check_renamed_fields(input, schema);
  [[maybe_unused]] const formats::TimeFormat checked(input.time_format, zone);
}

void cut_into_splits(const OpenFile& file, const FileLayout& layout, std::uint64_t begin, std::uint64_t end,
                     std::uint64_t split_bytes, std::vector<FileSplit>& splits) {
  begin = std::max(begin, layout.data_begin);
  if (begin >= end || (!file.plain && !file.has_byte_at(begin))) return;
  const std::uint64_t length = end - begin;
  const std::uint64_t pieces = file.plain ? (length - 1) / std::max<std::uint64_t>(split_bytes, 1) + 1 : 1;
  const std::uint64_t piece_bytes = (length - 1) / pieces + 1;

  std::uint64_t searched_to = begin;
  for (std::uint64_t target = begin + piece_bytes; target < end; target += piece_bytes) {
    if (target <= searched_to) continue;
    const auto cut = find_cut(file, layout, begin, target);
    searched_to = cut.value_or(target + formats::max_record_bytes);
    if (cut && *cut < end) splits.push_back({file.path, std::exchange(begin, *cut), *cut});
  }
  splits.push_back({file.path, begin, end});
}

std::uint64_t end_of_whole_rows(const OpenFile& file, const FileLayout& layout, std::uint64_t begin,
                                std::uint64_t size) {
  if (begin >= size) return size;
  // The search for a cut must stay clear of the end, where a quote may be open for now.
  constexpr std::uint64_t walked = 3 * formats::max_record_bytes;
  if (size - begin > walked) begin = std::min(size, find_cut(file, layout, begin, size - walked).value_or(begin));

  FileWindow window(file, begin, size);
  window.grow_to(size, false);
  formats::RowScanner scanner(layout.csv.dialect);
  const auto scan = [&](std::string_view bytes) { return scanner.scan(bytes); };
  while (layout.format == Format::csv ? window.take_row(scan) : window.take_line(layout.line_end)) {
  }
  // A row that is too long is for its reader to refuse.
  return window.awaits_more() ? window.offset() : size;
}

std::vector<FileSplit> list_file_splits(FileSystem& files, const FileInput& input, const Schema& schema,
                                        const TimeZone& zone) {
  check_options(input, schema, zone);
  const auto found = list_input_files(files, input.path);
  if (!found || (found->empty() && !files.find(input.path))) refuse_missing_input(input.path);

  std::vector<FileSplit> splits;
  for (const FileInfo& entry : *found) {
    const OpenFile file(files, entry.path, input.encoding);
    const FileLayout layout = formats::detect_layout(file, input, schema, zone);
    cut_into_splits(file, layout, 0, file.plain ? entry.size : FileWindow::end_of_file, input.split_bytes, splits);
  }
  return splits;
}

}  // namespace flow
