#include "libflow/advice/wording.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace flow::advice {

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(number), noun, number == 1 ? "" : "s");
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  if (part == 0) return "0%";
  if (part == whole) return "100%";
  const double share = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  return share < 0.01 ? "<0.01%" : fmt::format("{:.2f}%", std::min(share, 99.99));
}

std::string rounded(Duration span) {
  constexpr std::array<std::pair<double, std::string_view>, 5> units = {
      {{31'557'600'000, " years"}, {86'400'000, "d"}, {3'600'000, "h"}, {60'000, "min"}, {1'000, "s"}}};
  const auto millis = static_cast<double>(span.count());
  for (const auto& [length, name] : units) {
    const double number = millis / length;
    if (number >= 1)
      return number < 100 ? fmt::format("{:.3g}{}", number, name) : fmt::format("{:.0f}{}", number, name);
  }
  return span == Duration(0) ? "0s" : fmt::format("{}ms", span.count());
}

}  // namespace flow::advice
