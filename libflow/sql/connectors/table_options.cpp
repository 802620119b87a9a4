#include "libflow/sql/connectors/table_options.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/data/spelling.hpp"

namespace flow::sql {
namespace {

struct Unit {
  /// In capitals, between spaces.
  Text names;
  Int size;
};

/// A whole number, and then one of the units or none.
std::optional<Int> amount_in(Text text, std::initializer_list<Unit> units) {
  text = formats::trimmed(text);
  Int amount = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), amount);
  const Text name = formats::trimmed({end, text.end()});
  if (error != std::errc()) return std::nullopt;
  if (name.empty()) return amount;
  for (const Unit& unit : units) {
    if (!unit.names.contains(' ' + in_capitals(name) + ' ')) continue;
    return amount < 0 || __builtin_mul_overflow(amount, unit.size, &amount) ? std::nullopt : std::optional(amount);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> TableOptions::text(const std::string& key) const {
  const auto found = table_.options.find(key);
  return found == table_.options.end() ? std::nullopt : std::optional(found->second);
}

std::string TableOptions::required(const std::string& key) const {
  if (std::optional<std::string> value = text(key)) return *value;
  for (const auto& [given, value] : table_.options) {
    if (const std::string hint = did_you_mean(given, {&key, 1}); !hint.empty()) {
      throw OptionError(given, fmt::format("there is no option '{}'{}", given, hint));
    }
  }
  throw OptionError({}, fmt::format("the table {} needs the option '{}'\n  Add it to WITH (...).", table_.name, key));
}

bool TableOptions::flag(const std::string& key) const { return choice(key, {"false", "true"}) == "true"; }

std::optional<Int> TableOptions::number(const std::string& key, Int least, Int most) const {
  const std::optional<std::string> value = text(key);
  const std::optional<Int> number = value ? amount_in(*value, {}) : std::nullopt;
  if (value && (!number || *number < least || *number > most))
    refuse(key, fmt::format("is not a whole number from {} to {}", least, most));
  return number;
}

std::optional<char> TableOptions::character(const std::string& key) const {
  const std::optional<std::string> value = text(key);
  if (!value) return std::nullopt;
  if (*value == "\\t") return '\t';
  std::uint8_t code = value->size() == 1 ? value->front() : 0;
  if (value->size() == 6 && value->starts_with("\\u")) std::from_chars(value->data() + 2, value->data() + 6, code, 16);
  if (code == 0 || code >= 0x80 || code == '\n' || code == '\r')
    refuse(key, "is not one ASCII character, other than a line end");
  return static_cast<char>(code);
}

std::optional<Duration> TableOptions::duration(const std::string& key) const {
  const std::optional<std::string> value = text(key);
  if (!value) return std::nullopt;
  const std::optional<Int> millis = amount_in(*value, {{" MS MILLI MILLIS MILLISECOND MILLISECONDS ", 1},
                                                       {" S SEC SECS SECOND SECONDS ", 1000},
                                                       {" M MIN MINUTE MINUTES ", 60'000},
                                                       {" H HOUR HOURS ", 3'600'000},
                                                       {" D DAY DAYS ", 86'400'000}});
  if (!millis || *millis < 0) refuse(key, "is not a duration such as '10 s'");
  return Duration(*millis);
}

std::optional<Int> TableOptions::bytes(const std::string& key) const {
  const std::optional<std::string> value = text(key);
  if (!value) return std::nullopt;
  const std::optional<Int> bytes =
      amount_in(*value, {{" B BYTES ", 1}, {" K KB ", 1 << 10}, {" M MB ", 1 << 20}, {" G GB ", 1 << 30}});
  if (!bytes || *bytes < 0) refuse(key, "is not a size such as '128 MB'");
  return bytes;
}

std::string TableOptions::choice(const std::string& key, const std::vector<std::string>& choices) const {
  const std::string value = text(key).value_or(choices.front());
  const auto chosen = std::ranges::find(choices, in_capitals(value), in_capitals);
  if (chosen == choices.end())
    refuse(key, fmt::format("is not one of '{}'{}", fmt::join(choices, "', '"), did_you_mean(value, choices)));
  return *chosen;
}

void TableOptions::refuse(const std::string& key, const std::string& problem) const {
  throw OptionError(key, fmt::format("'{}' = '{}' {}", key, text(key).value_or(""), problem));
}

}  // namespace flow::sql
