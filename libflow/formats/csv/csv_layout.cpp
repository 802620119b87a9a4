#include "libflow/formats/csv/csv_layout.hpp"

#include <set>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "libflow/error.hpp"
#include "libflow/formats/csv/row_matcher.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/formats/values/field_names.hpp"

namespace flow::formats {
namespace {

using Kind = Schema::Kind;

constexpr std::size_t most_title_rows = 20;

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most = 40;
  std::vector<std::string> shown;
  for (const auto& name : names.first(std::min(names.size(), most))) shown.push_back(excerpt(name));
  return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > most ? ", ..." : "");
}

/// The median, which a few damaged rows do not move.
std::size_t usual_width(std::span<const SampleRow> rows) {
  std::vector<std::size_t> widths;
  for (const SampleRow& row : rows) widths.push_back(row.filled_width());
  std::ranges::sort(widths);
  return widths[(widths.size() - 1) / 2];
}

DecimalMark likely_mark(const CsvLayout& layout, std::span<const SampleRow> rows) {
  std::set<char> marks;
  for (const BoundColumn& column : layout.columns) {
    const Kind kind = column.type->without_optional().kind;
    if (kind != Kind::integer && kind != Kind::floating && kind != Kind::decimal) continue;
    for (const SampleRow& row : rows) {
      if (column.cell >= row.cells.size()) continue;
      const std::string& number = row.cells[column.cell];
      const auto mark = evident_mark(number);
      if (mark && Decimal::try_parse(without_marks(number, stated_mark(*mark)))) marks.insert(*mark);
    }
  }
  // Semicolons are what spreadsheets use where the comma is the decimal mark.
  if (marks.size() == 2 || (marks.empty() && layout.dialect.separator == ';')) return DecimalMark::unknown;
  return marks.contains(',') ? DecimalMark::likely_comma : DecimalMark::likely_point;
}

/// The file as it reads with one separator.
struct Candidate {
  char separator = ',';
  std::vector<SampleRow> rows;
  /// The row that names the most fields.
  std::size_t header_row = 0;
  Naming naming;
  /// Cells near the top that read as their fields' types by position.
  std::size_t typed_cells = 0;

  auto rank() const {
    return std::tuple(naming.is_whole_header(), naming.named, typed_cells,
                      rows.empty() ? 0 : rows[header_row].cells.size());
  }
};

class Detector {
 public:
  Detector(const FileHead& head, const FileInput& input, const Schema& schema, const TimeZone& zone)
      : head_(head), input_(input), has_names_(schema.kind == Kind::structure), matcher_(schema, input, zone) {}

  CsvLayout detect() {
    const Candidate best = best_candidate();
    CsvLayout layout;
    layout.dialect = {best.separator, head_.line_end};
    layout.preamble = skipped_;
    if (best.rows.empty()) {
      bind(matcher_.by_position(), nullptr, column_count(), layout);
      return layout;
    }

    const bool has_header = decide_header(best);
    const SampleRow& top = best.rows[has_header ? best.header_row : 0];
    const auto data = std::span(best.rows).subspan(has_header ? best.header_row + 1 : 0);
    if (has_header) {
      layout.preamble += top.end;
      bind(best.naming.named > 0 ? best.naming.cells : matcher_.by_position(), &top, top.filled_width(), layout);
    } else {
      bind(matcher_.by_position(), nullptr, std::max(column_count(), usual_width(data)), layout);
    }
    layout.padded = !input_.verbatim && top.padded && (has_header || std::ranges::all_of(data, &SampleRow::padded));
    layout.all_quoted = has_header && top.all_quoted;
    layout.crlf = !input_.verbatim && head_.bytes.substr(skipped_, top.end).ends_with("\r\n");
    layout.decimal_mark = input_.decimal_mark ? stated_mark(*input_.decimal_mark) : likely_mark(layout, data);
    return layout;
  }

 private:
  std::size_t column_count() const { return matcher_.columns().size(); }

  Candidate best_candidate() {
    std::string separators = ",;\t|";
    // Excel's way to state the separator.
    const std::string_view first_line = head_.bytes.substr(0, head_.bytes.find(head_.line_end));
    if (first_line.size() > 4 && equal_ignoring_case(first_line.substr(0, 4), "sep=") &&
        trimmed(first_line.substr(5)).empty()) {
      separators = first_line[4];
      skipped_ = std::min(first_line.size() + 1, head_.bytes.size());
    }
    if (input_.separator) separators = *input_.separator;

    std::optional<Candidate> best;
    bool tried_an_absent_one = false;
    for (const char separator : separators) {
      // The file reads the same with any separator that it lacks.
      if (lacks(separator) && std::exchange(tried_an_absent_one, true)) continue;
      Candidate candidate = try_separator(separator);
      if (!best || candidate.rank() > best->rank()) best = std::move(candidate);
    }
    if (lacks(best->separator)) best->rows = sample(best->separator, usual_sample_rows);
    return *std::move(best);
  }

  bool lacks(char separator) const { return !head_.bytes.contains(separator); }

  std::vector<SampleRow> sample(char separator, std::size_t most_rows) const {
    return sample_rows(head_.bytes.substr(skipped_), head_.is_whole_file, {separator, head_.line_end}, most_rows);
  }

  /// One that the file lacks seldom wins, so it gets only the rows that it is judged by.
  Candidate try_separator(char separator) {
    Candidate candidate{
        separator, sample(separator, lacks(separator) ? most_title_rows + 1 : usual_sample_rows), 0, {}};
    for (std::size_t i = 0; i < std::min(candidate.rows.size(), most_title_rows + 1); ++i) {
      const SampleRow& row = candidate.rows[i];
      const std::size_t typed_cells = matcher_.count_typed_cells(row, matcher_.by_position());
      candidate.typed_cells += typed_cells;
      if (input_.header == false || candidate.naming.is_whole_header()) continue;
      Naming naming = matcher_.as_header(row);
      // A row of data may hold a field's name as one of its values.
      const bool is_data = naming.named < column_count() && naming.named <= typed_cells;
      if (is_data || naming.named <= candidate.naming.named) continue;
      candidate.header_row = i;
      candidate.naming = std::move(naming);
    }
    return candidate;
  }

  bool decide_header(const Candidate& best) {
    if (input_.header == false) return false;
    const SampleRow& first = best.rows.front();
    const bool starts_with_data =
        input_.header != true && matcher_.count_typed_cells(first, matcher_.by_position()) > 0;
    if (best.naming.named > 0 && (best.naming.missing.empty() || best.header_row == 0 || !starts_with_data)) {
      check_header(best);
      return true;
    }
    if (starts_with_data) {
      if (usual_width(best.rows) <= column_count()) return false;
      refuse(first,
             fmt::format("there is no header, and rows have {} cells for {} fields", usual_width(best.rows),
                         column_count()),
             "Add a header, or read the first cells by position with .header(false).");
    }
    if (input_.header == true && !has_names_ && first.filled_width() == column_count()) return true;
    std::vector<std::string> fields;
    for (const Column& column : matcher_.columns()) fields.push_back(name_in_file(input_, column.path, column.path));
    refuse(first,
           fmt::format("the first row has {}, which names none of the fields {}", listed(first.cells), listed(fields)),
           has_names_
               ? "If it is a header, bind its columns with .column(field, name). If it is data, say .header(false)."
               : "Say whether it is a header with .header(true) or .header(false), or read whole lines with .text().");
  }

  void check_header(const Candidate& best) {
    const SampleRow& header = best.rows[best.header_row];
    const Naming& naming = best.naming;
    if (!naming.missing.empty()) {
      refuse(header, fmt::format("no column for {}; the columns are {}", listed(naming.missing), listed(header.cells)),
             "Bind one with .column(field, name) or make the field a std::optional. If this row is data, say "
             ".header(false).");
    }
    if (!naming.tie.empty()) {
      refuse(header, fmt::format("there is more than one way to match {} to the fields", listed(naming.tie)),
             "Say which with .column(field, name), or rename a column.");
    }
    if (input_.header == true) return;
    for (const SampleRow& row : std::span(best.rows).first(best.header_row)) {
      if (!matcher_.could_be_data(row, naming.cells) && !matcher_.could_be_data(row, matcher_.by_position())) continue;
      refuse(row, "this row looks like data, but a header follows it",
             "Skip it as a title with .header(true), or read every row as data with .header(false).");
    }
  }

  void bind(const CellMap& cells, const SampleRow* header, std::size_t width, CsvLayout& layout) const {
    std::set<std::size_t> optional_cells;
    for (std::size_t i = 0; i < column_count(); ++i) {
      const Column& column = matcher_.columns()[i];
      const std::string& label = header != nullptr && cells[i] ? header->cells[*cells[i]] : column.path;
      layout.columns.push_back({column, cells[i].value_or(BoundColumn::no_cell), label});
      if (cells[i] && column.type->is_nullable()) optional_cells.insert(*cells[i]);
    }
    layout.most_cells = header != nullptr ? header->cells.size() : width;
    layout.least_cells = width;
    while (optional_cells.contains(layout.least_cells - 1)) --layout.least_cells;
  }

  [[noreturn]] void refuse(const SampleRow& row, std::string_view problem, std::string_view advice) const {
    const auto line = 1 + std::ranges::count(head_.bytes.substr(0, skipped_ + row.begin), head_.line_end);
    throw Error(fmt::format("{}:{}: {}\n  {}", head_.path, line, problem, advice));
  }

  const FileHead& head_;
  const FileInput& input_;
  bool has_names_;
  RowMatcher matcher_;
  std::size_t skipped_ = 0;  // The `sep=` line.
};

}  // namespace

CsvLayout detect_csv_layout(const FileHead& head, const FileInput& input, const Schema& schema, const TimeZone& zone) {
  return Detector(head, input, schema, zone).detect();
}

}  // namespace flow::formats
