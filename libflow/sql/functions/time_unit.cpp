#include "libflow/sql/functions/time_unit.hpp"

#include <algorithm>
#include <array>

#include "libflow/error.hpp"
#include "libflow/sql/data/spelling.hpp"

namespace flow::sql {

const TimeUnit& time_unit(Text name) {
  static constexpr std::array<TimeUnit, 14> units = {{{"MILLENNIUM", 12'000, true},
                                                      {"CENTURY", 1200, true},
                                                      {"DECADE", 120, true},
                                                      {"YEAR", 12, true},
                                                      {"QUARTER", 3, true},
                                                      {"MONTH", 1, true},
                                                      {"WEEK", 7 * millis_per_day},
                                                      {"DAY", millis_per_day},
                                                      {"HOUR", millis_per_hour},
                                                      {"MINUTE", millis_per_minute},
                                                      {"SECOND", millis_per_second},
                                                      {"MILLISECOND", 1},
                                                      {"MICROSECOND", 0, false, 1000},
                                                      {"NANOSECOND", 0, false, 1}}};
  const auto* unit =
      std::ranges::find(units, name.substr(0, name.size() - (name.ends_with('S') ? 1 : 0)), &TimeUnit::name);
  if (unit != units.end()) return *unit;
  std::vector<std::string> names(units.size());
  std::ranges::transform(units, names.begin(), &TimeUnit::name);
  throw Error("there is no unit of time " + std::string(name) + did_you_mean(name, names));
}

}  // namespace flow::sql
