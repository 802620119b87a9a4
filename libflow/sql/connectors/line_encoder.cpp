#include "libflow/sql/connectors/line_encoder.hpp"

#include <algorithm>

#include "libflow/formats/csv/csv_encoder.hpp"
#include "libflow/formats/csv/formula_guard.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {

LineEncoder::LineEncoder(const Fields& fields, RowFormat format, const Fields* stored)
    : format_(std::move(format)), values_(format_.spelling) {
  const Declaration declared = format_.input.declared.value_or(Declaration());
  dialect_ = {format_.input.separator.value_or(','), '\n', declared.quote, declared.escape, declared.comments};
  for (std::size_t index = 0; index < fields.size(); ++index) {
    if (stored != nullptr && !std::ranges::contains(*stored, fields[index])) continue;
    members_.push_back({index, fields[index].type, JsonPrinter::key_for(fields[index].name)});
  }
}

LineEncoder::LineEncoder(const Fields& fields, RowFormat format, std::span<const std::size_t> places)
    : LineEncoder(fields, std::move(format)) {
  for (Member& member : members_) member.column = places[member.column];
}

void LineEncoder::append(const RowBatch& rows, std::uint32_t row, std::string& out, bool shows_change) {
  if (format_.is_json()) {
    out += '{';
    if (shows_change) out.append(R"("op":")").append(spelling_of(rows.change(row))).append("\",");
    for (const Member& member : members_)
      values_.append_member(member.key, rows.column(member.column).view(row), member.type, out);
    formats::close_json_with('}', out);
  } else {
    for (const Member& member : members_) {
      if (&member != members_.data()) out += dialect_.separator;
      (this->*(format_.is_csv() ? &LineEncoder::append_cell : &LineEncoder::append_plain))(
          rows.column(member.column).view(row), member.type, out);
    }
  }
  out += '\n';
}

void LineEncoder::append_cell(const ValueView& value, const Type& type, std::string& out) {
  if (is_null(value)) return append_plain(value, type, out);
  if (type.is_integer() && dialect_.separator != '-') return append_number(std::get<Int>(value), out);
  cell_.clear();
  append_plain(value, type, cell_);
  const bool guarded = format_.guards(type);
  if (guarded && formats::needs_formula_guard(cell_)) cell_.insert(0, 1, '\'');

  if (dialect_.quote == Declaration::no_quote) return append_escaped(cell_, out);
  const bool is_text = type.id >= TypeId::string;
  // A spreadsheet may take a semicolon for the separator, and find a formula after it.
  if (is_text ? needs_quotes(cell_) || (guarded && cell_.contains(';')) : cell_.contains(dialect_.separator))
    return formats::append_in_quotes(cell_, dialect_, out);
  out += cell_;
}

void LineEncoder::append_escaped(Text text, std::string& out) const {
  for (const char letter : text) {
    if (letter == dialect_.separator || letter == '\n' || letter == '\r' ||
        (letter == dialect_.escape && letter != 0)) {
      if (dialect_.escape == 0) {
        throw Error(formats::excerpt(text) +
                    " cannot be written without quotes\n  Allow them, or set 'csv.escape-character'.");
      }
      out += dialect_.escape;
    }
    out += letter;
  }
}

void LineEncoder::append_plain(const ValueView& value, const Type& type, std::string& out) {
  if (is_null(value)) {
    if (format_.null_literal) out += *format_.null_literal;
    return;
  }
  if (!type.is_nested()) return values_.append_plain(value, type, out);
  RowReader parts(std::get<Text>(value));
  for (std::size_t index = 0; !parts.at_end(); ++index) {
    const Type& part = type.part(index % type.fields.size());
    const std::size_t start = (out += index > 0 ? Text(format_.part_delimiter) : Text()).size();
    append_plain(parts.read_view(part.storage()), part, out);
    if (out.find(format_.part_delimiter, start) == Text::npos) continue;
    throw Error(formats::excerpt(Text(out).substr(start)) +
                " would be read back as two elements\n  Choose another 'csv.array-element-delimiter'.");
  }
}

/// Flink quotes all text that is long, or has any character up to the delimiter or the quote.
bool LineEncoder::needs_quotes(Text text) const {
  constexpr std::size_t longest_checked = 24;
  const auto highest = static_cast<unsigned char>(std::max({dialect_.separator, dialect_.quote, '\r'}));
  return text.size() > longest_checked || text.starts_with('#') || std::ranges::any_of(text, [&](char letter) {
           return static_cast<unsigned char>(letter) <= highest || letter == dialect_.escape;
         });
}

}  // namespace flow::sql
