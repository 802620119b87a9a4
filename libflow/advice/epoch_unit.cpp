#include "libflow/advice/epoch_unit.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/types/decimal.hpp"

namespace flow::advice {
namespace {

constexpr std::array<EpochUnit, 4> units = {{{"epoch_millis", "milliseconds", 1'000},
                                             {"epoch_seconds", "seconds", 1},
                                             {"epoch_micros", "microseconds", 1'000'000},
                                             {"epoch_nanos", "nanoseconds", 1'000'000'000}}};

/// From 1985 to 2128, which leaves out dates that are written as digits: 202401311345 and 20240131134500.
bool is_recent_in(const EpochUnit& unit, Decimal number) {
  return number >= Decimal(500'000'000) * unit.per_second && number < Decimal(5'000'000'000) * unit.per_second;
}

struct Reading {
  const EpochUnit* unit;
  std::size_t fits = 0;
  Decimal example = {};
};

/// The best first. Milliseconds win a tie.
std::vector<Reading> readings_of(std::span<const Decimal> numbers) {
  std::vector<Reading> readings;
  for (const EpochUnit& unit : units) {
    Reading& reading = readings.emplace_back(Reading{&unit});
    for (const Decimal number : numbers) {
      if (is_recent_in(unit, number) && reading.fits++ == 0) reading.example = number;
    }
  }
  for (auto place = readings.begin(); place != readings.end(); ++place)
    std::ranges::iter_swap(place, std::ranges::max_element(place, readings.end(), {}, &Reading::fits));
  return readings;
}

}  // namespace

EpochNumbers judge_numbers(std::span<const std::string> values, const std::string& time_format) {
  std::vector<Decimal> numbers;
  std::size_t other_times = 0;
  for (const std::string& value : values) {
    if (const auto number = Decimal::try_parse(formats::trimmed(value))) {
      numbers.push_back(*number);
    } else if (std::ranges::any_of(value, formats::is_digit)) {
      ++other_times;
    }
  }
  const bool have_fractions = std::ranges::any_of(numbers, [](Decimal number) { return number.scale() > 0; });
  if (!time_format.empty()) {
    const auto* stated = std::ranges::find(units, time_format, &EpochUnit::format);
    return {stated == units.end() ? nullptr : stated, have_fractions};
  }
  if (numbers.size() <= other_times) return {};

  const std::vector<Reading> readings = readings_of(numbers);
  const Reading& best = readings[0];
  const Reading& second = readings[1];
  // Fewer are wrong times, which are reported as such.
  if (second.fits * 10 > best.fits) {
    throw Error(
        fmt::format("the times mix units: {} looks like {} since 1970, and {} like {}\n"
                    "  Convert them to one. To read all in one unit as they are, give --time-format {} or {}.",
                    best.example.to_string(), best.unit->name, second.example.to_string(), second.unit->name,
                    best.unit->format, second.unit->format));
  }
  if (best.fits * 2 > numbers.size()) {
    return {best.unit, have_fractions,
            fmt::format("By their size, numbers such as {} were read as {} since 1970.", best.example.to_string(),
                        best.unit->name)};
  }
  return {units.data(), have_fractions,
          fmt::format("The unit of numbers such as {} is ambiguous, since they are no recent time in any. They were "
                      "read as milliseconds, as a job reads them. If they are not, give --time-format epoch_seconds, "
                      "epoch_micros, epoch_nanos or a pattern.",
                      numbers.back().to_string())};
}

}  // namespace flow::advice
