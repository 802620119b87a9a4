#include <map>
#include <ranges>

#include <fmt/core.h>

#include "libflow/advice/snippets.hpp"
#include "libflow/formats/csv/csv_encoder.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/field_names.hpp"
#include "libflow/formats/values/printable.hpp"

namespace flow::advice {
namespace {

/// SQL quotes as CSV does.
std::string in_quotes(std::string_view text, char quote) {
  std::string code;
  formats::append_in_quotes(printable(text), {.quote = quote}, code);
  return code;
}

/// A strptime pattern in the letters of Java's `DateTimeFormatter`, if they can say it.
std::optional<std::string> java_pattern(std::string_view pattern) {
  static const std::map<char, std::string_view> letters = {
      {'Y', "yyyy"}, {'y', "yy"},   {'m', "M"}, {'b', "MMM"},        {'B', "MMMM"},     {'d', "d"},    {'e', "d"},
      {'a', "EEE"},  {'A', "EEEE"}, {'H', "H"}, {'I', "h"},          {'p', "a"},        {'M', "mm"},   {'S', "ss"},
      {'f', "SSS"},  {'z', "Z"},    {'%', "%"}, {'F', "yyyy-MM-dd"}, {'T', "HH:mm:ss"}, {'R', "HH:mm"}};
  std::string java;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = formats::to_lower(pattern[at]);
    if (c != '%') {
      java += c >= 'a' && c <= 'z' ? fmt::format("'{}'", pattern[at]) : std::string(c == '\'' ? 2 : 1, c);
      continue;
    }
    const bool follows_field = at >= 2 && pattern[at - 2] == '%';
    const auto found = ++at < pattern.size() ? letters.find(pattern[at]) : letters.end();
    if (found == letters.end()) return std::nullopt;
    // Only their widths tell apart numbers that have nothing between them.
    const bool is_packed = follows_field || pattern.substr(at + 1).starts_with('%');
    if (is_packed && std::string_view("mdHI").contains(found->first)) java += found->second;
    java += found->second;
  }
  return java;
}

/// A column's type, and what makes a time of its value.
struct Conversion {
  std::string type;
  std::string expression;
};

Conversion from_number(const std::string& value, const EpochNumbers& numbers) {
  const std::int64_t per_second = numbers.unit->per_second;
  if (per_second == 1 && !numbers.have_fractions) return {"BIGINT", fmt::format("TO_TIMESTAMP_LTZ({}, 0)", value)};
  std::string millis = value;
  if (per_second != 1000) millis += per_second == 1 ? " * 1000" : fmt::format(" / {}", per_second / 1000);
  if (!numbers.have_fractions) return {"BIGINT", fmt::format("TO_TIMESTAMP_LTZ({}, 3)", millis)};
  return {"DECIMAL(28, 9)", fmt::format("TO_TIMESTAMP_LTZ(CAST({} AS BIGINT), 3)", millis)};
}

Conversion conversion_of(const std::string& value, const std::string& time_format, const EpochNumbers& numbers,
                         const TimeZone& zone) {
  if (numbers.unit != nullptr) return from_number(value, numbers);
  if (time_format.empty()) return {"TIMESTAMP_LTZ(3)", value};
  const std::optional<std::string> pattern = java_pattern(time_format);
  return {"STRING", fmt::format("TO_TIMESTAMP_LTZ({}, {}, {})", value,
                                pattern ? in_quotes(*pattern, '\'') : "/* the pattern, in Java's letters */",
                                in_quotes(zone.name(), '\''))};
}

/// SQL's watermark is its expression's value, and so 1 ms ahead of the one that `out_of_order` makes.
std::string interval_for(Duration delay) {
  const std::int64_t millis = delay.count() + 1;
  const std::string seconds = std::to_string(millis / 1000);
  return fmt::format("INTERVAL '{}.{:03}' SECOND{}", seconds, millis % 1000,
                     seconds.size() > 2 ? fmt::format("({}, 3)", seconds.size()) : "");
}

}  // namespace

std::string as_sql(const Recommendation& recommendation, const TimeColumn& column, const EpochNumbers& numbers,
                   const TimeZone& zone) {
  const std::vector path = column.path.empty() ? std::vector{fmt::format("column_{}", column.position)} : column.path;
  std::string value;
  for (const std::string& key : path) value = formats::join_path(value, in_quotes(key, '`'));
  auto [type, expression] = conversion_of(value, column.format.time_format, numbers, zone);
  for (const std::string& key : path | std::views::drop(1) | std::views::reverse)
    type = fmt::format("ROW<{} {}>", in_quotes(key, '`'), type);

  std::string time = in_quotes(path.front(), '`');
  std::string code = fmt::format("{} {},\n", time, type);
  if (expression != time) {
    time = formats::equal_ignoring_case(path.front(), "event_time") ? "row_time" : "event_time";
    code += fmt::format("{} AS {},\n", time, expression);
  }
  code += fmt::format("WATERMARK FOR {0} AS {0}", time);
  // A batch has no watermarks, but its windows still need a time attribute.
  return recommendation.delay ? code + " - " + interval_for(*recommendation.delay) : code;
}

}  // namespace flow::advice
