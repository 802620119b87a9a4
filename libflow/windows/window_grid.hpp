#pragma once

#include <chrono>
#include <memory>

#include "libflow/time/time_zone.hpp"
#include "libflow/windows/window.hpp"

namespace flow {

/// Windows whose bounds are the same for every key. In order of their ends, their starts never go back.
class WindowGrid {
 public:
  struct Placement {
    /// The stretch around the time in which no window starts or ends.
    Window slice;
    /// The first and the last window that hold the time, unless it falls between windows.
    Window first;
    Window last;
    bool in_gap = false;
  };

  virtual ~WindowGrid() = default;

  /// Throws an `Error` for a time so extreme that its windows have no bounds.
  virtual Placement place(Timestamp time) const = 0;
  virtual Window first_ending_after(Timestamp time) const = 0;
  /// Whether a time can be in several windows.
  virtual bool overlaps() const = 0;
  /// The grid for a job in that zone, or null if it is the same in all.
  virtual std::shared_ptr<const WindowGrid> localized(const TimeZone& /*zone*/) const { return nullptr; }

  /// Words that differ between grids, from where the windows around 1970 lie. Stored state depends on them.
  std::string describe() const;

  Window after(const Window& window) const { return first_ending_after(window.end); }
};

std::shared_ptr<const WindowGrid> in_zone(const std::shared_ptr<const WindowGrid>& grid, const TimeZone& zone);

/// Windows of one size, which start at the offset plus each multiple of the slide.
class SlidingGrid final : public WindowGrid {
 public:
  SlidingGrid(Duration size, Duration slide, Duration offset = {});

  /// Shifts the windows, which are otherwise aligned to the epoch.
  [[nodiscard]] SlidingGrid offset(Duration offset) const { return {size_, slide_, offset}; }

  Placement place(Timestamp time) const override;
  Window first_ending_after(Timestamp time) const override;
  bool overlaps() const override { return size_ > slide_; }

 private:
  Window last_starting_by(Timestamp time) const;

  Duration size_;
  Duration slide_;
  Duration offset_;
};

/// Windows that start together with each window of `periods`, and end one step apart until that one ends.
class CumulatingGrid final : public WindowGrid {
 public:
  CumulatingGrid(std::shared_ptr<const WindowGrid> periods, Duration step);

  Placement place(Timestamp time) const override;
  Window first_ending_after(Timestamp time) const override { return place(time).first; }
  bool overlaps() const override { return true; }
  std::shared_ptr<const WindowGrid> localized(const TimeZone& zone) const override;

 private:
  std::shared_ptr<const WindowGrid> periods_;
  Duration step_;
};

/// Whole days in the job's time zone, from midnight to midnight, however many hours that is.
class CalendarGrid final : public WindowGrid {
 public:
  explicit CalendarGrid(std::int64_t days, std::int64_t offset = 0, TimeZone zone = {});

  /// Shifts windows of several days, which are otherwise counted from Thursday, 1 January 1970.
  [[nodiscard]] CalendarGrid offset(std::chrono::days offset) const {
    return CalendarGrid(days_, offset.count(), zone_);
  }

  Placement place(Timestamp time) const override;
  Window first_ending_after(Timestamp time) const override { return place(time).first; }
  bool overlaps() const override { return false; }
  std::shared_ptr<const WindowGrid> localized(const TimeZone& zone) const override;

 private:
  std::int64_t days_;
  std::int64_t offset_;
  TimeZone zone_;
};

/// Windows back to back, counted from 1970.
inline SlidingGrid tumbling(Duration size) { return {size, size}; }
/// Windows of `size`, one of which starts every `slide`.
inline SlidingGrid sliding(Duration size, Duration slide) { return {size, slide}; }
/// Windows from midnight to midnight in the job's time zone.
inline CalendarGrid calendar_days(std::int64_t days = 1) { return CalendarGrid(days); }
/// A size in days means calendar days. For fixed periods of 24 hours, give hours.
template <std::same_as<std::chrono::days> Days>
CalendarGrid tumbling(Days size) {
  return calendar_days(size.count());
}

// These two only explain a mistake.
auto tumbling(std::convertible_to<double> auto) {
  static_assert(false, "flow: a window's size needs a unit, as in flow::tumbling(60s)");
}
auto sliding(std::convertible_to<double> auto, auto) {
  static_assert(false, "flow: a window's size needs a unit, as in flow::sliding(60s, 10s)");
}

/// Running totals: within each of the `periods`, such as `tumbling(1h)` or `calendar_days()`, a window from its start
/// to the end of each step.
template <std::derived_from<WindowGrid> Periods>
CumulatingGrid cumulating(Periods periods, Duration step) {
  return {std::make_shared<const Periods>(std::move(periods)), step};
}

/// As for `tumbling`, a period in days means calendar days.
template <std::convertible_to<Duration> Length>
CumulatingGrid cumulating(Length period, Duration step) {
  return cumulating(tumbling(period), step);
}

}  // namespace flow
