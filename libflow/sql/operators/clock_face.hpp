#pragma once

#include "libflow/sql/data/row_batch.hpp"
#include "libflow/time/time_zone.hpp"
#include "libflow/windows/window.hpp"

namespace flow::sql {

/// SQL's windows lie on the clock face: those on a TIMESTAMP_LTZ are in the job's zone, so a day may have 23 or 25
/// hours, and an hour that the clocks repeat is one window. This converts between instants and such *local* times.
class ClockFace {
 public:
  ClockFace(const Type& time, const TimeZone& zone);

  /// If false, local times are the instants.
  bool shifts() const { return shifts_; }

  Timestamp local(Timestamp instant) const { return shifts_ ? instant + minute_of(instant).offset : instant; }
  /// It stands still while the clocks first pass an hour that they will repeat.
  Timestamp local_watermark(Timestamp watermark) const;
  /// The last instant at which the clocks show that time.
  Timestamp instant(Timestamp local) const;

  /// Adds `window_start`, `window_end` and `window_time` to the columns from `first` on, and returns the last of them.
  Timestamp append_columns(const Window& window, RowBatch& out, std::size_t first) const;

 private:
  /// What holds for one minute of instants.
  struct Minute {
    Window instants;
    Duration offset{};
    Timestamp highest_watermark;
  };

  const Minute& minute_of(Timestamp instant) const;

  TimeZone zone_;
  bool shifts_;
  mutable Minute recent_;
  /// A local time and its instant.
  mutable std::pair<Timestamp, Timestamp> recent_end_{Timestamp::max(), Timestamp::max()};
};

}  // namespace flow::sql
