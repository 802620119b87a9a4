#include "tests/support/events.hpp"

#include <algorithm>
#include <ostream>
#include <sstream>
#include <tuple>

namespace flow::test {

std::ostream& operator<<(std::ostream& out, const Event& event) {
  return out << event.key << '=' << event.value << " at " << event.time.millis() << " ms";
}

Event at(std::int64_t seconds, std::string key, std::int64_t value) {
  return {std::move(key), value, Timestamp::from_seconds(seconds)};
}

Events at_each(const std::vector<std::int64_t>& seconds) {
  Events events;
  for (const std::int64_t second : seconds) events.push_back(at(second));
  return events;
}

TimedStream<Event> read_events(Job& job, const Events& events, Duration delay) {
  return job.read(range(events), by_time().out_of_order(delay));
}

StreamWithLate<Total, Event> sum_per_window(const TimedStream<Event>& events, const SlidingGrid& grid,
                                            Lateness lateness) {
  const auto windows = events.key_by(&Event::key).window(grid).allowed_lateness(lateness.allowed);
  return (lateness.final_only ? windows.final_only() : windows).aggregate(sum(&Event::value));
}

std::string text_of(const Total& total) {
  const auto seconds = [](Timestamp time) { return static_cast<double>(time.millis()) / 1000; };
  std::ostringstream text;
  text.precision(15);
  text << total.key << " [" << seconds(total.window_start) << ',' << seconds(total.window_end) << ") " << total.value;
  if (total.timing != Timing::on_time) text << (total.timing == Timing::late ? " late" : " early");
  if (total.revision > 0) text << " revision " << total.revision;
  return text.str();
}

void Observer::watch(const StreamWithLate<Total, Event>& results) {
  results.write(callback([this](Total total) { totals.push_back(std::move(total)); }));
  results.late().write(callback([this](Event event) { late.push_back(std::move(event)); }));
}

Lines Observer::rows() const {
  std::vector<Total> sorted = totals;
  std::ranges::sort(sorted, {},
                    [](const Total& row) { return std::tie(row.window_start, row.window_end, row.key, row.revision); });
  Lines lines;
  for (const Total& total : sorted) lines.push_back(text_of(total));
  return lines;
}

}  // namespace flow::test
