#include "libflow/report/time_words.hpp"

#include <fmt/core.h>

#include "libflow/time/duration_text.hpp"
#include "libflow/time/time_text.hpp"

namespace flow {

using namespace std::chrono_literals;

std::string to_string_near(Timestamp known, Timestamp time, const TimeZone& zone) {
  const std::string known_text = to_string(known, zone);
  const std::string date = known_text.substr(0, known_text.find(' ') + 1);
  const std::string text = to_string(time, zone);
  return text.starts_with(date) ? text.substr(date.size()) : text;
}

std::string roughly(Duration span) {
  for (const Duration unit : std::initializer_list<Duration>{24h, 1h, 1min, 1s}) {
    if (span >= 2 * unit) return to_string(span - span % unit);
  }
  return to_string(span);
}

Timestamp awaited_time(const Wait& wait) {
  const Timestamp end = wait.until + 1ms;
  return end.millis() % 1000 == 0 ? end : wait.until;
}

std::string describe(const std::string& name, const Wait& wait, const TimeZone& zone) {
  const std::string until = to_string(awaited_time(wait), zone);
  if (wait.watermark == Timestamp::min()) {
    return fmt::format("\"{}\" waits for {}; there is no watermark yet", name, until);
  }
  return fmt::format("\"{}\" waits for {}; event time is at {}", name, until,
                     to_string_near(awaited_time(wait), wait.watermark, zone));
}

}  // namespace flow
