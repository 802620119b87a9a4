#include "libflow/formats/csv/csv_layout.hpp"

#include <array>
#include <set>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include "libflow/error.hpp"
#include "libflow/formats/csv/csv_sample.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/formats/values/field_names.hpp"
#include "libflow/formats/values/scalar_parser.hpp"

namespace flow::formats {
namespace {

using Kind = Schema::Kind;
using Cells = std::vector<std::optional<std::size_t>>;  // For each column, its cell.

constexpr std::size_t most_title_rows = 20;

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most = 40;
  std::vector<std::string> shown;
  for (const auto& name : names.first(std::min(names.size(), most))) shown.push_back(excerpt(name));
  return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > most ? ", ..." : "");
}

/// A row taken as the names of the columns.
struct Naming {
  Cells cells;
  std::size_t named = 0;
  std::vector<std::string> missing;
  /// Columns that fit one field equally well, or one column that fits two fields.
  std::vector<std::string> tie;
};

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
    return std::tuple(naming.named > 0 && naming.missing.empty(), naming.named, typed_cells,
                      rows.empty() ? 0 : rows[header_row].cells.size());
  }
};

class Detector {
 public:
  Detector(const FileHead& head, const FileInput& input, const Schema& schema, const TimeZone& zone)
      : head_(head),
        input_(input),
        has_names_(schema.kind == Kind::structure),
        columns_(columns_of(schema)),
        scalars_(input, zone) {
    for (const Column& column : columns_) {
      names_.add(name_in_file(input, column.path, column.path));
      by_position_.emplace_back(by_position_.size());
    }
  }

  CsvLayout detect() {
    const Candidate best = best_candidate();
    CsvLayout layout;
    layout.dialect = {best.separator, head_.line_end};
    layout.preamble = skipped_;
    if (best.rows.empty()) {
      bind(by_position_, nullptr, columns_.size(), layout);
      return layout;
    }

    const bool has_header = decide_header(best);
    const SampleRow& top = best.rows[has_header ? best.header_row : 0];
    const auto data = std::span(best.rows).subspan(has_header ? best.header_row + 1 : 0);
    if (has_header) {
      layout.preamble += top.end;
      bind(best.naming.named > 0 ? best.naming.cells : by_position_, &top, top.filled_width(), layout);
    } else {
      bind(by_position_, nullptr, std::max(columns_.size(), usual_width(data)), layout);
    }
    layout.padded = !input_.verbatim && top.padded && (has_header || has_padded_values(data));
    layout.all_quoted = has_header && top.all_quoted;
    layout.crlf = !input_.verbatim && head_.bytes.substr(skipped_, top.end).ends_with("\r\n");
    layout.decimal_mark = input_.decimal_mark ? stated_mark(*input_.decimal_mark) : likely_mark(layout, data);
    return layout;
  }

 private:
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
    for (const char separator : separators) {
      Candidate candidate = try_separator(separator);
      if (!best || candidate.rank() > best->rank()) best = std::move(candidate);
    }
    return *best;
  }

  Candidate try_separator(char separator) {
    Candidate candidate{
        separator, sample_rows(head_.bytes.substr(skipped_), head_.is_whole_file, {separator, head_.line_end}), 0, {}};
    for (std::size_t i = 0; i < std::min(candidate.rows.size(), most_title_rows + 1); ++i) {
      const SampleRow& row = candidate.rows[i];
      candidate.typed_cells += count_typed_cells(row, by_position_);
      const bool found_whole_header = candidate.naming.named > 0 && candidate.naming.missing.empty();
      if (input_.header == false || found_whole_header) continue;
      Naming naming = name_columns(row);
      // A row of data may hold a field's name as one of its values.
      if (naming.named < columns_.size() && naming.named <= count_typed_cells(row, by_position_)) continue;
      if (naming.named > candidate.naming.named)
        std::tie(candidate.header_row, candidate.naming) = std::pair(i, naming);
    }
    return candidate;
  }

  Naming name_columns(const SampleRow& row) const {
    Naming naming{Cells(columns_.size()), 0, {}, {}};
    for (const Match wanted : {Match::exact, Match::loose}) {
      const Cells taken = naming.cells;
      for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
        auto [match, fields] = names_.find(row.cells[cell]);
        std::erase_if(fields, [&](std::size_t field) { return taken[field].has_value(); });
        if (match == Match::loose && fields.size() > 1) naming.tie = {row.cells[cell]};
        for (const std::size_t field : match == wanted ? fields : std::vector<std::size_t>()) {
          if (naming.cells[field]) naming.tie = {row.cells[*naming.cells[field]], row.cells[cell]};
          naming.cells[field] = cell;
        }
      }
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (naming.cells[i]) ++naming.named;
      if (!naming.cells[i] && !columns_[i].type->is_nullable()) naming.missing.push_back(names_.name(i));
    }
    return naming;
  }

  /// Counts the cells that hold a value of their column's type, and that no header would hold.
  std::size_t count_typed_cells(const SampleRow& row, const Cells& cells) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (cells[i] && *cells[i] < row.cells.size() && is_typed_value(row.cells[*cells[i]], columns_[i])) ++count;
    }
    return count;
  }

  bool is_typed_value(std::string_view text, const Column& column) {
    if (column.holds == Holds::json) return text.starts_with('[') || text.starts_with('{');
    // A column may well be called `y` or `n`.
    if (column.holds == Holds::text || text.empty() || (text.size() == 1 && !is_digit(text[0]))) return false;
    alignas(Decimal) std::array<std::byte, sizeof(Decimal)> largest_scalar{};
    return scalars_.parse(text, column.type->without_optional(), largest_scalar.data(), DecimalMark::likely_point);
  }

  bool decide_header(const Candidate& best) {
    if (input_.header == false) return false;
    const SampleRow& first = best.rows.front();
    const bool starts_with_data = input_.header != true && count_typed_cells(first, by_position_) > 0;
    if (best.naming.named > 0 && (best.naming.missing.empty() || best.header_row == 0 || !starts_with_data)) {
      check_header(best);
      return true;
    }
    if (starts_with_data) {
      if (usual_width(best.rows) <= columns_.size()) return false;
      refuse(first,
             fmt::format("there is no header, and rows have {} cells for {} fields", usual_width(best.rows),
                         columns_.size()),
             "Add a header, or read the first cells by position with .header(false).");
    }
    if (input_.header == true && !has_names_ && first.filled_width() == columns_.size()) return true;
    refuse(first,
           fmt::format("the first row has {}, which names none of the fields {}", listed(first.cells),
                       listed(name_columns(first).missing)),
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
      if (!could_be_data(row, naming.cells) && !could_be_data(row, by_position_)) continue;
      refuse(row, "this row looks like data, but a header follows it",
             "Skip it as a title with .header(true), or read every row as data with .header(false).");
    }
  }

  /// Whether `row` has every cell that a record needs, and at least half of those with a type fit it.
  bool could_be_data(const SampleRow& row, const Cells& cells) {
    std::size_t typed_columns = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].type->is_nullable()) continue;
      if (*cells[i] >= row.filled_width()) return false;
      if (columns_[i].holds != Holds::text) ++typed_columns;
    }
    return 2 * count_typed_cells(row, cells) >= typed_columns;
  }

  void bind(const Cells& cells, const SampleRow* header, std::size_t width, CsvLayout& layout) const {
    std::set<std::size_t> optional_cells;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::string& label = header != nullptr && cells[i] ? header->cells[*cells[i]] : columns_[i].path;
      layout.columns.push_back({columns_[i], cells[i].value_or(BoundColumn::no_cell), label});
      if (cells[i] && columns_[i].type->is_nullable()) optional_cells.insert(*cells[i]);
    }
    layout.most_cells = header != nullptr ? header->cells.size() : width;
    layout.least_cells = width;
    while (optional_cells.contains(layout.least_cells - 1)) --layout.least_cells;
  }

  /// The median, which a few damaged rows do not move.
  static std::size_t usual_width(std::span<const SampleRow> rows) {
    std::vector<std::size_t> widths;
    for (const SampleRow& row : rows) widths.push_back(row.filled_width());
    std::ranges::sort(widths);
    return widths[(widths.size() - 1) / 2];
  }

  static bool has_padded_values(std::span<const SampleRow> rows) {
    return std::ranges::all_of(rows, &SampleRow::padded);
  }

  static DecimalMark likely_mark(const CsvLayout& layout, std::span<const SampleRow> rows) {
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

  [[noreturn]] void refuse(const SampleRow& row, std::string_view problem, std::string_view advice) const {
    const auto line = 1 + std::ranges::count(head_.bytes.substr(0, skipped_ + row.begin), head_.line_end);
    throw Error(fmt::format("{}:{}: {}\n  {}", head_.path, line, problem, advice));
  }

  const FileHead& head_;
  const FileInput& input_;
  bool has_names_;
  std::vector<Column> columns_;
  ScalarParser scalars_;
  FieldNames names_;
  Cells by_position_;
  std::size_t skipped_ = 0;  // The `sep=` line.
};

}  // namespace

CsvLayout detect_csv_layout(const FileHead& head, const FileInput& input, const Schema& schema, const TimeZone& zone) {
  return Detector(head, input, schema, zone).detect();
}

}  // namespace flow::formats
