#pragma once

// One record type and one windowed job for most tests, since each further one costs seconds to compile.

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <flow/testing.hpp>

namespace flow::test {

struct Event {
  std::string key;
  std::int64_t value = 0;
  Timestamp time;

  friend auto operator<=>(const Event&, const Event&) = default;
};
BOOST_DESCRIBE_STRUCT(Event, (), (key, value, time))

std::ostream& operator<<(std::ostream& out, const Event& event);

using Events = std::vector<Event>;
using Total = WindowResult<std::string, std::int64_t>;
using Lines = std::vector<std::string>;

/// With the default value, a sum is a count.
Event at(std::int64_t seconds, std::string key = "k", std::int64_t value = 1);
Events at_each(const std::vector<std::int64_t>& seconds);

inline auto by_time() { return event_time(&Event::time); }

/// Reads the events as one split, with that much disorder allowed.
TimedStream<Event> read_events(Job& job, const Events& events, Duration delay = {});

/// The sum of each key's values in each window.
StreamWithLate<Total, Event> sum_per_window(const TimedStream<Event>& events,
                                            const SlidingGrid& grid = tumbling(std::chrono::seconds(10)),
                                            Lateness lateness = {});

/// `k [0,10) 4`, in seconds, and then `early`, `late` or `revision 1` where they apply.
std::string text_of(const Total& total);

/// Sees a window's results and late records as they come.
struct Observer {
  void watch(const StreamWithLate<Total, Event>& results);
  /// In order of window, key and revision.
  Lines rows() const;

  std::vector<Total> totals;
  Events late;
};

}  // namespace flow::test
