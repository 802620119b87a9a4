#include "libflow/formats/csv/csv_decoder.hpp"

#include <fmt/core.h>

#include "libflow/formats/csv/formula_guard.hpp"
#include "libflow/formats/limits.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {
namespace {

std::string with_line_feeds(std::string_view text) {
  std::string plain;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (!text.starts_with("\r\n")) plain += text.front();
  }
  return plain;
}

}  // namespace

CsvDecoder::CsvDecoder(CsvLayout layout, const FileInput& input, const TimeZone& zone)
    : layout_(std::move(layout)),
      verbatim_(input.verbatim),
      is_raw_(input.declared.has_value()),
      all_nullable_(std::ranges::all_of(layout_.columns, [](const Column& each) { return each.type->is_nullable(); })),
      scalars_(input, zone),
      raw_fields_(layout_.columns.size()),
      raw_texts_(layout_.columns.size()) {
  // A table's own files have no header, and under one, a row of empty cells is what a spreadsheet leaves.
  if (is_raw_ && layout_.preamble > 0 && layout_.most_cells > 1) all_nullable_ = false;
  for (const Column& column : layout_.columns) {
    json_.push_back(column.holds == Holds::json ? std::make_unique<JsonDecoder>(*column.type, input, zone, column.path)
                                                : nullptr);
  }
}

bool CsvDecoder::is_null(const Cell& cell) const {
  if (cell.quoted) return layout_.all_quoted && cell.raw.empty();
  return (layout_.padded ? trimmed(cell.raw) : cell.raw).empty();
}

bool CsvDecoder::is_empty(const Cell& cell) const { return cell.quoted ? is_null(cell) : trimmed(cell.raw).empty(); }

bool CsvDecoder::is_blank(const RowScanner& row) const {
  const auto cells = row.cells();
  if (!std::ranges::all_of(cells, [this](const Cell& cell) { return is_empty(cell); })) return false;
  // Where every field may be null, a row of empty cells is how such a record is written.
  const bool is_record_of_nulls = all_nullable_ && !cells.empty() && cells.size() == layout_.most_cells;
  return !is_record_of_nulls && row.damage() == RowScanner::Damage::none;
}

bool CsvDecoder::decode(const RowScanner& row, void* record) {
  const auto cells = row.cells();
  const bool is_regular = row.damage() == RowScanner::Damage::none && cells.size() == layout_.most_cells;
  if (!is_regular && !check_shape(row)) return false;
  if (is_raw_) return decode_raw(cells, *static_cast<RawRecord*>(record));

  static constexpr Cell absent;
  std::size_t index = 0;
  for (const BoundColumn& column : layout_.columns) {
    const Cell& cell = column.cell < cells.size() ? cells[column.cell] : absent;
    void* value = column.in(record);
    if (column.type->kind == Schema::Kind::optional && is_null(cell)) {
      column.type->clear(value);
    } else if (column.holds == Holds::text) {
      if (!decode_text(cell, column, value)) return false;
    } else if (column.holds == Holds::json) {
      if (!decode_json(cell, index, value)) return false;
    } else if (!scalars_.parse(cell.text(scratch_), *column.type, value, layout_.decimal_mark)) {
      return fail(column.label, scalars_.cause());
    }
    ++index;
  }
  return true;
}

bool CsvDecoder::decode_raw(std::span<const Cell> cells, RawRecord& record) {
  using Shape = RawValue::Shape;
  RawValue* field = raw_fields_.data();
  std::string* scratch = raw_texts_.data();
  for (const BoundColumn& column : layout_.columns) {
    if (column.cell >= cells.size()) {
      *field++ = {};
      continue;
    }
    const Cell& cell = cells[column.cell];
    const std::string_view text = cell.text(layout_.dialect, *scratch++);
    *field++ = {layout_.padded && !cell.quoted ? trimmed(text) : text, cell.quoted ? Shape::quoted : Shape::bare};
  }
  return record.take(raw_fields_, fault_);
}

bool CsvDecoder::check_shape(const RowScanner& row) {
  using Damage = RowScanner::Damage;
  switch (row.damage()) {
    case Damage::unclosed_quote: return fail({}, "a quote opens a cell and is never closed");
    case Damage::text_after_quote:
      return fail({}, "text follows a closing quote; a quote within quotes must be doubled");
    case Damage::too_many_cells: return fail({}, fmt::format("the row has more than {} cells", max_csv_cells));
    case Damage::none: break;
  }
  const auto cells = row.cells();
  const auto surplus = cells.subspan(std::min(cells.size(), layout_.most_cells));
  if (cells.size() >= layout_.least_cells &&
      std::ranges::all_of(surplus, &std::string_view::empty, [](const Cell& cell) { return trimmed(cell.raw); })) {
    return true;
  }
  return fail(
      {}, fmt::format("the row has {} cell{} in place of {}{}", cells.size(), cells.size() == 1 ? "" : "s",
                      layout_.most_cells, surplus.empty() ? "" : "; a value that holds the separator needs quotes"));
}

bool CsvDecoder::decode_text(const Cell& cell, const BoundColumn& column, void* value) {
  std::string_view text = cell.text(scratch_);
  if (!is_ascii(text) && !simdjson::validate_utf8(text)) {
    return fail(column.label, fmt::format("{} {}", excerpt(text), not_utf8));
  }
  if (layout_.padded && !cell.quoted) text = trimmed(text);
  if (layout_.crlf && cell.quoted && text.contains("\r\n")) {
    text = scratch_ = with_line_feeds(text);
  }
  return scalars_.parse(verbatim_ ? text : without_formula_guard(text), *column.type, value, layout_.decimal_mark);
}

bool CsvDecoder::decode_json(const Cell& cell, std::size_t index, void* value) {
  std::string_view text = trimmed(cell.text(scratch_));
  if (text.empty() || text == "NA" || text == "NULL") text = "null";
  JsonDecoder& json = *json_[index];
  return json.decode(text, value) ||
         fail(join_path(layout_.columns[index].label, json.fault().column), json.fault().cause);
}

bool CsvDecoder::fail(std::string column, std::string cause) {
  fault_ = {std::move(column), std::move(cause)};
  return false;
}

}  // namespace flow::formats
