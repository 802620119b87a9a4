#include "libflow/sql/data/value_printer.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "libflow/formats/values/fault.hpp"
#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {
namespace {

/// Of `YYYY-MM-DD HH:MM:SS`.
constexpr std::size_t clock_size = 8;
constexpr std::size_t date_size = 10;

void append_fraction(Int nanos, int digits, std::string& out) {
  if (digits == 0 || (digits < 0 && nanos == 0)) return;
  std::array<char, 10> all{};
  std::to_chars(all.begin(), all.end(), nanos + 1'000'000'000);
  all[0] = '.';
  const Text text(all.data(), all.size());
  out += text.substr(0, 1 + (digits < 0 ? text.find_last_not_of('0') : static_cast<std::size_t>(digits)));
}

void append_interval(Int value, TypeId id, std::string& out) {
  const char sign = value < 0 ? '-' : '+';
  const std::uint64_t size = value < 0 ? -static_cast<std::uint64_t>(value) : value;
  if (id == TypeId::month_interval) {
    out += fmt::format("{}{}-{:02}", sign, size / 12, size % 12);
  } else {
    out += fmt::format("{}{} {:02}:{:02}:{:02}.{:03}", sign, size / millis_per_day, size / millis_per_hour % 24,
                       size / millis_per_minute % 60, size / millis_per_second % 60, size % millis_per_second);
  }
}

}  // namespace

void append_number(Int value, std::string& out) {
  std::array<char, 20> digits;
  out.append(digits.data(),
             static_cast<std::size_t>(std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data()));
}

void append_number(double value, const Type& type, std::string& out) {
  if (!std::isfinite(value)) {
    out += std::isnan(value) ? "NaN" : Text("-Infinity").substr(value < 0 ? 0 : 1);
    return;
  }
  const bool plain = value == 0 || (std::abs(value) >= 1e-3 && std::abs(value) < 1e7);
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> buffer;
  const Text text(buffer.data(),
                  type.id == TypeId::real
                      ? std::to_chars(buffer.begin(), buffer.end(), static_cast<float>(value), format).ptr
                      : std::to_chars(buffer.begin(), buffer.end(), value, format).ptr);
  const Text digits = text.substr(0, text.find('e'));
  out += digits;
  if (!digits.contains('.')) out += ".0";
  if (plain) return;
  const Text exponent = text.substr(digits.size() + 1);
  out.append(exponent[0] == '-' ? "E-" : "E").append(exponent.substr(exponent[1] == '0' ? 2 : 1));
}

void ValuePrinter::append(const ValueView& value, const Type& type, std::string& out) {
  if (is_null(value)) {
    out += "NULL";
    return;
  }
  switch (type.storage()) {
    case Storage::integer: return append_integer(std::get<Int>(value), type, out);
    case Storage::floating: return append_number(std::get<double>(value), type, out);
    case Storage::wide: return Decimal::from_parts(std::get<Int128>(value), type.scale).append_to(out);
    case Storage::text: break;
  }
  if (type.is_nested()) return append_nested(std::get<Text>(value), type, out);
  out += std::get<Text>(value);
}

void ValuePrinter::append_for_file(Int time, const Type& type, std::string& out, char before_time) {
  if (type.id == TypeId::time) return append_time(time, -1, out);
  const std::size_t start = out.size();
  append_moment(Moment::of(time, type.ticks_per_milli()), -1, out);
  out[out.find(' ', start + date_size)] = before_time;
  if (type.id == TypeId::timestamp_ltz) out += 'Z';
}

void ValuePrinter::append_integer(Int value, const Type& type, std::string& out) {
  switch (type.id) {
    case TypeId::boolean: out += value != 0 ? "TRUE" : "FALSE"; break;
    case TypeId::date:
      append_moment({value * millis_per_day}, 0, out);
      out.resize(out.size() - clock_size - 1);
      break;
    case TypeId::time: return append_time(value, type.precision == 0 ? 0 : -1, out);
    case TypeId::timestamp: return append_moment(Moment::of(value, type.ticks_per_milli()), type.precision, out);
    case TypeId::timestamp_ltz:
      return append_moment(Moment::of(value, type.ticks_per_milli()).to_local(zone_), type.precision, out);
    case TypeId::month_interval:
    case TypeId::day_interval: return append_interval(value, type.id, out);
    default: append_number(value, out);
  }
}

void ValuePrinter::append_nested(Text value, const Type& type, std::string& out) {
  const bool is_map = type.id == TypeId::map;
  const Text brackets = is_map ? "{}" : Text("()[]").substr(type.id == TypeId::row ? 0 : 2);
  out += brackets[0];
  RowReader parts(value);
  for (std::size_t index = 0; !parts.at_end(); ++index) {
    if (index > 0) out += is_map && index % 2 == 1 ? "=" : ", ";
    const Type& part = type.part(index % type.fields.size());
    append(parts.read_view(part.storage()), part, out);
  }
  out += brackets[1];
}

void ValuePrinter::append_moment(Moment moment, int digits, std::string& out) {
  times_.append(Timestamp::from_seconds(floor_div(moment.millis, millis_per_second)), out);
  append_fraction(moment.nanos_of_second(), digits, out);
}

void ValuePrinter::append_time(Int millis, int digits, std::string& out) {
  const std::size_t start = out.size();
  append_moment({millis}, digits, out);
  out.erase(start, date_size + 1);
}

std::string describe(const ValueView& value, const Type& type) {
  std::string text;
  ValuePrinter().append(value, type, text);
  return type.storage() == Storage::text && !is_null(value) ? formats::excerpt(text) : text;
}

}  // namespace flow::sql
