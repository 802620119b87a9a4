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
  [[nodiscard, gnu::always_inline]] bool read(const RawValue& raw, Column& column) {
    const bool is_scalar = raw.shape == RawValue::Shape::bare || raw.shape == RawValue::Shape::quoted;
    return (is_scalar && read_usual(raw.text, column)) || read_any(raw, column);
  }

  /// Why `read` last failed. Its column is the path within a nested value.
  const formats::Fault& fault() const { return fault_; }

 private:
  /// The commonest types, where no option makes a NULL of text that reads as a value.
  enum class Shortcut : std::uint8_t { none, integer, text, time };

  [[gnu::always_inline]] bool read_usual(Text text, Column& column) {
    Int number = 0;
    switch (shortcut_) {
      case Shortcut::none: return false;
      case Shortcut::integer:
        if (!formats::ScalarParser::parse_digits(text, number) || !is_within(number, highest_)) return false;
        break;
      case Shortcut::text:
        if (!formats::is_ascii(text) || text.starts_with('\'')) return false;
        column.push(text);
        return true;
      case Shortcut::time:
        if (!times_.read(text, number)) return false;
    }
    column.push(number);
    return true;
  }

  static Shortcut shortcut_for(const Type& type, const RowFormat& format);
  bool read_any(const RawValue& raw, Column& column);
  /// Text lasts until the next call.
  std::optional<ValueView> convert(const RawValue& raw);
  bool means_null(const RawValue& raw) const;
  bool is_as_flink_reads(const RawValue& raw) const;
  std::optional<ValueView> convert_present(RawValue raw);
  std::optional<ValueView> convert_number(const RawValue& raw);
  std::optional<ValueView> convert_delimited(Text cell);
  std::optional<ValueView> convert_json(const RawValue& raw);
  bool add_part(std::size_t index, const RawValue& raw, Text name);
  std::nullopt_t fail(Text text, Text problem);

  Type type_;
  const RowFormat& format_;
  /// Whether it takes off the `'` that guards a formula.
  bool guarded_;
  Shortcut shortcut_;
  Int highest_;
  formats::ScalarParser scalars_;
  TimeReader times_;
  JsonSplitter splitter_;
  std::vector<FieldReader> parts_;
  std::string scratch_;
  formats::Fault fault_;
};

}  // namespace flow::sql
