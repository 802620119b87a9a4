#include "libflow/formats/csv/csv_encoder.hpp"

#include <utility>

#include "libflow/formats/bytes/byte_set.hpp"
#include "libflow/formats/csv/formula_guard.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {
namespace {

/// Semicolons and tabs are here because a spreadsheet may take them for separators, and find a formula after one.
constexpr ByteSet breaks_a_cell([](unsigned char byte) {
  return byte == ',' || byte == '"' || byte == '\n' || byte == '\r' || byte == ';' || byte == '\t';
});

void append_text(std::string_view text, std::string& out) {
  // Quotes also tell empty text from null, and spaces from padding.
  if (!text.empty() && !is_space(text.front()) && !is_space(text.back()) && !breaks_a_cell.any_in(text)) {
    out += text;
    return;
  }
  append_in_quotes(text, {}, out);
}

}  // namespace

void append_in_quotes(std::string_view text, const CsvDialect& dialect, std::string& out) {
  out += dialect.quote;
  const char* start = text.begin();
  // Most text has neither, which a search finds out sooner than the loop.
  const std::size_t first = std::min({text.find(dialect.quote), text.find(dialect.escape), text.size()});
  for (const char& c : text.substr(first)) {
    // The next stretch starts with it again.
    if (c == dialect.quote || (c == dialect.escape && c != 0)) out.append(std::exchange(start, &c), &c + 1);
  }
  out.append(start, static_cast<std::size_t>(text.end() - start));
  out += dialect.quote;
}

void append_guarded_cell(std::string_view text, std::string& out) {
  if (!needs_formula_guard(text)) return append_text(text, out);
  append_text(std::string(1, '\'').append(text), out);
}

void CsvEncoder::append_header(std::string& out) const {
  for (const Column& column : columns_) (out += column.path) += ',';
  out.pop_back();
}

void CsvEncoder::append(const void* record, std::string& out) {
  for (const Column& column : columns_) {
    append_cell(*column.type, column.in(record), out);
    out += ',';
  }
  out.pop_back();
}

void CsvEncoder::append_cell(const Schema& type, const void* value, std::string& out) {
  if (type.kind == Schema::Kind::text) {
    const auto& text = *static_cast<const std::string*>(value);
    (verbatim_ ? append_text : append_guarded_cell)(text, out);
  } else if (type.is_scalar()) {
    scalars_.append(type, value, out);
  } else if (type.kind == Schema::Kind::optional) {
    if (const void* held = type.value_if_any(value)) append_cell(type.element(), held, out);
  } else {
    scratch_.clear();
    json_.append(type, value, scratch_);
    append_text(scratch_, out);
  }
}

}  // namespace flow::formats
