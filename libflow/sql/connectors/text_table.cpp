#include "libflow/sql/connectors/text_table.hpp"

#include <algorithm>
#include <utility>

#include "libflow/formats/values/printable.hpp"
#include "libflow/sql/data/utf8.hpp"

namespace flow::sql {

TextTable::TextTable(Row names, std::vector<bool> right) : right_(std::move(right)), widths_(names.size()) {
  add(std::move(names));
}

void TextTable::add(Row row) {
  // One long value is not to pad every other row.
  constexpr std::size_t widest = 100;
  for (std::size_t index = 0; index < row.size(); ++index) {
    row[index] = printable(row[index]);
    widths_[index] = std::max(widths_[index], std::min(display_width(row[index]), widest));
  }
  rows_.push_back(std::move(row));
}

void TextTable::draw(std::string& out) {
  if (!started_ && rows_.size() == 1) return;
  for (const Row& row : rows_) {
    if (!started_) draw_border(out);
    draw_row(row, out);
    if (!std::exchange(started_, true)) draw_border(out);
  }
  rows_.clear();
}

void TextTable::close(std::string& out) {
  draw(out);
  if (!started_) {
    draw_border(out);
    draw_row(rows_.front(), out);
  }
  draw_border(out);
}

void TextTable::draw_border(std::string& out) const {
  for (const std::size_t width : widths_) (out += '+').append(width + 2, '-');
  out += "+\n";
}

void TextTable::draw_row(const Row& row, std::string& out) const {
  for (std::size_t index = 0; index < row.size(); ++index) {
    const std::size_t padding = widths_[index] - std::min(display_width(row[index]), widths_[index]);
    out.append("| ")
        .append(right_[index] ? padding : 0, ' ')
        .append(row[index])
        .append(right_[index] ? 1 : padding + 1, ' ');
  }
  out += "|\n";
}

}  // namespace flow::sql
