#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libflow/formats/values/scalar_parser.hpp"
#include "libflow/sql/connectors/row_format.hpp"
#include "libflow/sql/data/json_splitter.hpp"
#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/data/time_reader.hpp"

namespace flow::sql {

/// Turns what a file has for one column into values of the column's type. For one thread at a time.
class FieldReader {
 public:
  /// Keeps a reference to `format`.
  FieldReader(Type type, const RowFormat& format, const TimeZone& zone);

  /// Adds one value to the column, or returns false and leaves it as it was.
  [[nodiscard]] bool read(const RawValue& raw, Column& column) {
    // The commonest types, where nothing is amiss.
    if (is_plain_ && (raw.shape == RawValue::Shape::bare || raw.shape == RawValue::Shape::quoted)) {
      Int number = 0;
      if (type_.is_integer() && formats::ScalarParser::parse_digits(raw.text, number) && is_within(number, highest_)) {
        return column.push(number), true;
      }
      if (type_.id == TypeId::string && formats::is_ascii(raw.text)) return column.push(raw.text), true;
      if (type_.is_timestamp()) {
        if (const std::optional<Int> time = times_.read(raw.text)) return column.push(*time), true;
      }
    }
    return read_any(raw, column);
  }

  /// Why `read` last failed. Its column is the path within a nested value.
  const formats::Fault& fault() const { return fault_; }

 private:
  bool read_any(const RawValue& raw, Column& column);
  /// Text lasts until the next call.
  std::optional<ValueView> convert(const RawValue& raw);
  bool means_null(const RawValue& raw) const;
  std::optional<ValueView> convert_present(const RawValue& raw);
  std::optional<ValueView> convert_number(const RawValue& raw);
  std::optional<ValueView> convert_delimited(Text cell);
  std::optional<ValueView> convert_json(const RawValue& raw);
  bool add_part(std::size_t index, const RawValue& raw, Text name);
  std::nullopt_t fail(Text text, Text problem);

  Type type_;
  const RowFormat& format_;
  /// No text but the empty one can stand for NULL.
  bool is_plain_;
  Int highest_;
  formats::ScalarParser scalars_;
  TimeReader times_;
  JsonSplitter splitter_;
  std::vector<FieldReader> parts_;
  std::string scratch_;
  formats::Fault fault_;
};

}  // namespace flow::sql
