#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include "libflow/api/windowed_stream.hpp"

namespace flow {

/// A stream in which all records with the same key reach the same subtask of the next operator.
template <class T, class Time, class KeyOf>
class KeyedStream : public Stream<T, Time> {
 public:
  KeyedStream(StreamHandle handle, KeyOf key_of) : Stream<T, Time>(std::move(handle)), key_of_(std::move(key_of)) {}

  /// Groups each key's records by their times, into `tumbling(...)` or `sliding(...)` windows.
  template <std::derived_from<WindowGrid> Grid>
  WindowedStream<T, KeyOf> window(Grid grid) const {
    static_assert(std::same_as<Time, Timed>,
                  "flow: an event-time window needs timestamps. Pass flow::event_time(...) to job.read, or call "
                  "assign_timestamps before key_by");
    return {TimedStream<T>(this->handle()), key_of_, std::make_shared<const Grid>(std::move(grid))};
  }

 private:
  KeyOf key_of_;
};

}  // namespace flow
