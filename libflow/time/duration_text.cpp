#include "libflow/time/duration_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view name;
  Duration length;
};

constexpr std::array<Unit, 6> units{{{"d", 24h}, {"h", 1h}, {"min", 1min}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};

}  // namespace

std::string to_string(Duration span) {
  if (span == 0ms) return "0s";
  const Unit& unit = *std::ranges::find_if(units, [&](const Unit& unit) { return span % unit.length == 0ms; });
  return fmt::format("{}{}", span / unit.length, unit.name);
}

Duration parse_duration(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  std::string_view name(end, text.end());
  if (name.starts_with(' ')) name.remove_prefix(1);
  const auto* unit = std::ranges::find(units, name, &Unit::name);
  if (error == std::errc() && unit != units.end()) {
    const double millis = number * static_cast<double>(unit->length.count());
    if (millis == 0 || (millis >= 1 && millis < 1e18)) return Duration(std::llround(millis));
  }
  throw Error(fmt::format("\"{}\" is not a duration such as 10ms, 5s, 2min, 1h or 7d", text));
}

Duration require_at_least(Duration least, Duration span, std::string_view what) {
  if (span < least) throw Error(fmt::format("{} must be at least {}, not {}", what, to_string(least), to_string(span)));
  return span;
}

}  // namespace flow
