#include "libflow/sql/connectors/field_reader.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <simdjson.h>

#include "libflow/formats/csv/formula_guard.hpp"
#include "libflow/formats/values/field_names.hpp"
#include "libflow/sql/data/base64.hpp"
#include "libflow/sql/data/map_entries.hpp"
#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {

using Shape = RawValue::Shape;

FieldReader::FieldReader(Type type, const RowFormat& format, const TimeZone& zone)
    : type_(std::move(type)),
      format_(format),
      guarded_(format.guards(type_)),
      shortcut_(shortcut_for(type_, format)),
      highest_(highest_of(type_)),
      scalars_(format.input, zone),
      times_(type_, zone) {
  parts_.reserve(type_.fields.size());
  // Only a whole cell has a guard.
  for (const Field& field : type_.fields) parts_.emplace_back(field.type, format, zone).guarded_ = false;
}

auto FieldReader::shortcut_for(const Type& type, const RowFormat& format) -> Shortcut {
  if (type.id == TypeId::string) return format.null_literal ? Shortcut::none : Shortcut::text;
  if (format.null_literal && !format.null_literal->empty()) return Shortcut::none;
  if (type.is_integer()) return Shortcut::integer;
  return type.is_timestamp() && !format.ignores_errors ? Shortcut::time : Shortcut::none;
}

bool FieldReader::read_any(const RawValue& raw, Column& column) {
  const std::optional<ValueView> value = convert(raw);
  if (value) column.push_view(*value);
  return value.has_value();
}

std::optional<ValueView> FieldReader::convert(const RawValue& raw) {
  if (raw.shape == Shape::absent && format_.needs_every_field) {
    fault_ = {{}, "is missing"};
    return std::nullopt;
  }
  if (means_null(raw)) return ValueView();
  if (!format_.ignores_errors) return convert_present(raw);
  return is_as_flink_reads(raw) ? convert_present(raw).value_or(ValueView()) : ValueView();
}

/// Where errors are ignored, a script counts on getting NULL for just the values that give it in Flink.
bool FieldReader::is_as_flink_reads(const RawValue& raw) const {
  const Text text = formats::trimmed(raw.text);
  if (type_.is_timestamp()) return text.size() > 10 && text[10] == (format_.spelling.iso_timestamps ? 'T' : ' ');
  if (!type_.is_number() || (format_.is_json() && raw.shape == Shape::bare)) return true;
  return text.find_first_of(type_.is_integer() ? ", .eE" : ", ") == Text::npos;
}

bool FieldReader::means_null(const RawValue& raw) const {
  if (raw.shape <= Shape::null || raw.text == format_.null_literal) return true;
  return format_.is_csv() && type_.id != TypeId::string && formats::trimmed(raw.text).empty();
}

std::optional<ValueView> FieldReader::convert_present(RawValue raw) {
  if (guarded_) raw.text = formats::without_formula_guard(raw.text);
  if (type_.is_nested()) return format_.is_csv() ? convert_delimited(raw.text) : convert_json(raw);
  if (type_.id == TypeId::string) {
    if (!simdjson::validate_utf8(raw.text)) return fail(raw.text, formats::not_utf8);
    if (!raw.is_container()) return raw.text;
    scratch_.clear();
    append_compact_json(raw, scratch_);
    return Text(scratch_);
  }
  if (type_.is_number() || type_.is_interval()) return convert_number(raw);
  if (type_.id == TypeId::boolean) {
    bool truth = false;
    if (scalars_.parse(raw.text, truth)) return Int{truth ? 1 : 0};
    return fail(raw.text, "is not true or false");
  }
  if (type_.id == TypeId::binary) {
    if (std::optional<std::string> bytes = from_base64(raw.text)) return Text(scratch_ = std::move(*bytes));
    return fail(raw.text, "is not Base64");
  }
  if (const std::optional<Int> time = times_.read(raw.text)) return *time;
  return fail(raw.text,
              fmt::format("is not a {}; for another spelling, read it as a STRING and use TO_TIMESTAMP(text, pattern)",
                          to_string(type_)));
}

std::optional<ValueView> FieldReader::convert_number(const RawValue& raw) {
  // Flink reads a point before three digits as a decimal point, but not in an integer.
  const Text text = formats::trimmed(raw.text);
  if ((text.contains(',') || type_.is_integer()) && (format_.is_csv() || raw.shape == Shape::quoted) &&
      formats::has_two_readings(text)) {
    return fail(text, "could be a fraction or have a thousands mark; read it as a STRING, and use REPLACE and CAST");
  }
  const auto does_not_fit = [&] { return fail(raw.text, "does not fit " + to_string(type_)); };
  if (float number = 0; type_.id == TypeId::real && scalars_.parse(raw.text, number)) return double{number};
  if (double number = 0; type_.id == TypeId::double_precision && scalars_.parse(raw.text, number)) return number;
  if (Decimal number; type_.id == TypeId::decimal) {
    const DecimalRange range(type_);
    const bool is_number = scalars_.parse(raw.text, number);
    if (const auto value = is_number ? range.from(number) : range.parse(raw.text)) return *value;
    if (is_number) return does_not_fit();
  }
  if (Decimal number; type_.storage() == Storage::integer && scalars_.parse(raw.text, number)) {
    const Int128 whole = number.coefficient() / Decimal::power_of_ten(number.scale());
    if (whole > highest_ || whole < -highest_ - 1) return does_not_fit();
    // Flink drops the fraction of a JSON number.
    if (number == static_cast<Int>(whole) || (format_.is_json() && raw.shape == Shape::bare))
      return static_cast<Int>(whole);
  }
  return fail(raw.text, type_.storage() == Storage::integer ? "is not an integer" : "is not a number");
}

std::optional<ValueView> FieldReader::convert_delimited(Text cell) {
  scratch_.clear();
  std::size_t count = 0;
  for (std::size_t start = 0; start <= cell.size(); ++count) {
    const Text part = cell.substr(start, cell.find(format_.part_delimiter, start) - start);
    start += part.size() + format_.part_delimiter.size();
    if (!add_part(count % parts_.size(), {part, Shape::bare}, std::to_string(count + 1))) return std::nullopt;
  }
  if (type_.id == TypeId::row && count != parts_.size())
    return fail(cell, fmt::format("does not have {} parts", parts_.size()));
  return Text(scratch_);
}

std::optional<ValueView> FieldReader::convert_json(const RawValue& raw) {
  const bool is_array = type_.id == TypeId::array;
  if (raw.shape != (is_array ? Shape::array : Shape::object) || !splitter_.split(raw.text)) {
    return fail(raw.text, is_array ? "is not an array" : "is not an object");
  }
  scratch_.clear();
  if (type_.id == TypeId::row) {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const std::string& name = type_.fields[index].name;
      if (!add_part(index, splitter_.member(name), name)) return std::nullopt;
    }
    return Text(scratch_);
  }
  for (const auto& [key, value] : splitter_.parts()) {
    if (!is_array && !add_part(0, {key, Shape::quoted}, key)) return std::nullopt;
    if (!add_part(parts_.size() - 1, value, key)) return std::nullopt;
  }
  return Text(is_array ? scratch_ : scratch_ = without_repeated_keys(scratch_));
}

bool FieldReader::add_part(std::size_t index, const RawValue& raw, Text name) {
  const std::optional<ValueView> value = parts_[index].convert(raw);
  if (value) {
    encode_view(*value, scratch_);
  } else {
    fault_ = {formats::join_path(name, parts_[index].fault_.column), parts_[index].fault_.cause};
  }
  return value.has_value();
}

std::nullopt_t FieldReader::fail(Text text, Text problem) {
  fault_ = {{}, fmt::format("{} {}", formats::excerpt(text), problem)};
  const auto is_text = [=](Text word) { return formats::equal_ignoring_case(text, word); };
  if (format_.is_csv() && std::ranges::any_of(std::array{"NULL", "NA", "N/A", "\\N"}, is_text))
    fault_.cause += "; if it stands for NULL, set 'csv.null-literal'";
  return std::nullopt;
}

}  // namespace flow::sql
