#include "libflow/formats/file_layout.hpp"

#include <array>

#include <fmt/core.h>
#include <simdjson.h>

#include "libflow/error.hpp"
#include "libflow/formats/bytes/lines.hpp"
#include "libflow/formats/csv/declared_layout.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"

namespace flow::formats {
namespace {

using namespace std::string_view_literals;
using Kind = Schema::Kind;

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

[[noreturn]] void refuse(const FileHead& head, std::string_view what, std::string_view advice) {
  throw Error(fmt::format("{} {}\n  {}", head.path, what, advice));
}

void refuse_unless_text(const FileHead& head) {
  struct Signature {
    std::string_view start;
    std::string_view what;
    std::string_view advice;
  };
  constexpr std::string_view unpack = "Unpack it first.";
  constexpr std::string_view convert = R"(Say so with .encoding("UTF-16"), or save it as UTF-8.)";
  constexpr std::string_view export_as_text = "Export it as CSV or JSON Lines.";
  constexpr std::array<Signature, 9> signatures = {{
      {"\x1F\x8B", "is compressed with gzip", unpack},
      {"\x28\xB5\x2F\xFD", "is compressed with zstd", unpack},
      {"\xFD\x37zXZ", "is compressed with xz", unpack},
      {"BZh91AY", "is compressed with bzip2", unpack},
      {"PK\x03\x04", "is a zip archive or a spreadsheet", "Unpack it, or export it as CSV."},
      {"PAR1\x15", "is a Parquet file", export_as_text},
      {"%PDF-", "is a PDF document", export_as_text},
      {"\xFF\xFE", "is UTF-16 text", convert},
      {"\xFE\xFF", "is UTF-16 text", convert},
  }};
  for (const auto& [start, what, advice] : signatures) {
    if (head.bytes.starts_with(start)) refuse(head, what, advice);
  }

  // One NUL is not enough, since exports of fixed-width text leave them in values.
  const std::string_view first_line = head.bytes.substr(0, head.bytes.find(head.line_end));
  const auto nuls = static_cast<std::size_t>(std::ranges::count(first_line, '\0'));
  if (nuls * 3 > first_line.size() || (head.bytes.find('\0') != none && !simdjson::validate_utf8(first_line))) {
    refuse(head, "is not UTF-8 text, but binary or UTF-16", "Give its .encoding(...), or move it out of the input.");
  }
}

Format choose_format(const FileHead& head, const FileInput& input, const Schema& schema) {
  if (input.format == Format::text && schema.kind != Kind::text) {
    throw Error(
        "only a std::string can be read as .text()\n  Read files<std::string>, or use .csv() or .json_lines().");
  }
  if (input.format) return *input.format;
  const auto has_extension = [&](std::string_view extension) {
    std::string_view path = head.path;
    if (path.ends_with(".gz") || path.ends_with(".zst")) path = path.substr(0, path.rfind('.'));
    return path.size() > extension.size() &&
           equal_ignoring_case(path.substr(path.size() - extension.size()), extension);
  };
  if (std::ranges::any_of(std::array{".csv"sv, ".tsv"sv}, has_extension)) return Format::csv;
  if (std::ranges::any_of(std::array{".json"sv, ".jsonl"sv, ".ndjson"sv}, has_extension)) return Format::json_lines;
  if (input.header || input.separator) return Format::csv;
  if (schema.kind == Kind::text) return Format::text;
  const std::string_view content = trimmed(head.bytes);
  return content.starts_with('{') || content.starts_with('[') ? Format::json_lines : Format::csv;
}

/// Catches files in which every line would be a bad record. A damaged first line alone is just that.
void refuse_unless_objects(const FileHead& head) {
  const std::string_view content = trimmed(head.bytes);
  if (content.empty()) return;
  const std::string_view first_line = trimmed(content.substr(0, content.find(head.line_end)));
  if (content.starts_with('[') && (first_line == "[" || trimmed(content.substr(1)).starts_with('{'))) {
    refuse(head, "holds one JSON array, but JSON Lines has one object on each line", "Convert it with jq -c '.[]'.");
  }
  if (first_line == "{" && trimmed(content.substr(1)).starts_with('"')) {
    refuse(head, "spreads an object over several lines, but JSON Lines has one on each", "Convert it with jq -c .");
  }
  if (content.find('{') == none) {
    refuse(head, fmt::format("is not JSON Lines: it starts with {}", excerpt(first_line)),
           "If it is CSV, say .csv(). Otherwise move it out of the input.");
  }
}

}  // namespace

FileLayout detect_layout(const OpenFile& file, const FileInput& input, const Schema& schema, const TimeZone& zone) {
  FileWindow window(file, 0, FileWindow::end_of_file);
  FileLayout layout;
  layout.line_end = find_line_end(window);
  if (window.bytes().starts_with(byte_order_mark)) window.consume(byte_order_mark.size());
  layout.data_begin = window.offset();

  const FileHead head{file.path, window.bytes(), window.holds_the_end(), layout.line_end};
  refuse_unless_text(head);
  layout.format = choose_format(head, input, schema);
  if (layout.format == Format::json_lines && schema.kind == Kind::structure) refuse_unless_objects(head);
  if (std::min(head.bytes.find(head.line_end), head.bytes.size()) > max_record_bytes) refuse_long_record(file.path, 1);
  if (layout.format == Format::csv) {
    layout.csv = (input.declared ? declared_csv_layout : detect_csv_layout)(head, input, schema, zone);
    layout.data_begin += layout.csv.preamble;
  }
  return layout;
}

void refuse_long_record(const std::string& path, std::uint64_t line) {
  throw Error(
      fmt::format("{}:{}: the record is longer than the limit of {} MiB\n"
                  "  Look there for missing line ends, or for a quote that is never closed.",
                  path, line, max_record_bytes >> 20));
}

}  // namespace flow::formats
