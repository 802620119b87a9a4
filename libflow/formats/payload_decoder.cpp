#include "libflow/formats/payload_decoder.hpp"

#include <algorithm>

#include "libflow/formats/bytes/file_window.hpp"
#include "libflow/formats/csv/declared_layout.hpp"

namespace flow::formats {
namespace {

CsvLayout by_position(const Schema& type, FileInput input, const TimeZone& zone) {
  input.header = false;
  input.declared = input.declared.value_or(Declaration());
  CsvLayout layout = declared_csv_layout({}, input, type, zone);
  // Semicolons are what spreadsheets use where the comma is the decimal mark.
  if (layout.dialect.separator == ';') layout.decimal_mark = DecimalMark::unknown;
  if (input.decimal_mark) layout.decimal_mark = stated_mark(*input.decimal_mark);
  return layout;
}

}  // namespace

PayloadDecoder::PayloadDecoder(Format format, const Schema& type, const FileInput& input, const TimeZone& zone)
    : format_(format),
      type_(type),
      layout_(by_position(type, input, zone)),
      scanner_(layout_.dialect),
      csv_(layout_, input, zone),
      json_(type, input, zone),
      scalars_(input, zone) {}

bool PayloadDecoder::decode(std::string_view payload, void* value) {
  switch (format_) {
    case Format::json_lines: return json_.decode_line(padded(payload), value) || fail(json_.fault());
    case Format::csv: return decode_csv(padded(payload), value);
    case Format::text: break;
  }
  return scalars_.parse(payload, type_, value, layout_.decimal_mark) || fail({{}, scalars_.cause()});
}

std::string_view PayloadDecoder::padded(std::string_view payload) {
  if (buffer_.size() < payload.size() + FileWindow::padding) buffer_.resize(payload.size() + FileWindow::padding);
  std::fill_n(std::ranges::copy(payload, buffer_.data()).out, FileWindow::padding, ' ');
  return {buffer_.data(), payload.size()};
}

bool PayloadDecoder::decode_csv(std::string_view row, void* value) {
  if (!trimmed(row.substr(scanner_.scan(row))).empty()) return fail({{}, "the message holds more than one row"});
  return csv_.decode(scanner_, value) || fail(csv_.fault());
}

bool PayloadDecoder::fail(Fault fault) {
  fault_ = std::move(fault);
  return false;
}

}  // namespace flow::formats
