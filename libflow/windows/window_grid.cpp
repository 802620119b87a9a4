#include "libflow/windows/window_grid.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/time/duration_text.hpp"
#include "libflow/time/floor_division.hpp"

namespace flow {
namespace {

// Within these limits no sum of a time and a few lengths overflows.
constexpr std::int64_t furthest_millis = std::int64_t{1} << 62;
constexpr Duration longest(std::int64_t{1} << 59);
constexpr std::int64_t most_days = 1'000'000;

Duration checked_length(Duration length, std::string_view what) {
  if (length > longest) throw Error(fmt::format("{} cannot be as long as {}", what, to_string(length)));
  return require_at_least(Duration(1), length, what);
}

void check_range(Timestamp time) {
  if (time.millis() > furthest_millis || time.millis() < -furthest_millis) {
    throw Error(fmt::format("the time {} ms is too far from 1970 to lie in a window", time.millis()));
  }
}

}  // namespace

std::string WindowGrid::describe() const {
  const Window first = first_ending_after(Timestamp());
  const Placement next = place(first.end);
  return fmt::format("windows of {} that end every {} from {}", to_string(next.last.end - next.last.start),
                     to_string(after(first).end - first.end), to_string(first.end - Timestamp()));
}

std::shared_ptr<const WindowGrid> in_zone(const std::shared_ptr<const WindowGrid>& grid, const TimeZone& zone) {
  const auto local = grid->localized(zone);
  return local ? local : grid;
}

SlidingGrid::SlidingGrid(Duration size, Duration slide, Duration offset)
    : size_(checked_length(size, "a window's size")),
      slide_(checked_length(slide, "a window's slide")),
      offset_(floor_mod(offset.count(), slide_.count())) {}

WindowGrid::Placement SlidingGrid::place(Timestamp time) const {
  check_range(time);
  const Window last = last_starting_by(time);
  if (size_ == slide_) return {last, last, last};
  const Window first = first_ending_after(time);
  const Window slice{std::max(last.start, first.end - slide_), std::min(last.start + slide_, first.end)};
  return {slice, first, last, first.start > time};
}

Window SlidingGrid::first_ending_after(Timestamp time) const { return last_starting_by(time - size_ + slide_); }

Window SlidingGrid::last_starting_by(Timestamp time) const {
  const Timestamp start = time - Duration(floor_mod(time.millis() - offset_.count(), slide_.count()));
  return {start, start + size_};
}

CumulatingGrid::CumulatingGrid(std::shared_ptr<const WindowGrid> periods, Duration step)
    : periods_(std::move(periods)), step_(checked_length(step, "a cumulating window's step")) {
  const Window period = periods_->first_ending_after(Timestamp());
  if (periods_->after(period).start != period.end) {
    throw Error("cumulating windows need periods that neither overlap nor leave gaps");
  }
}

WindowGrid::Placement CumulatingGrid::place(Timestamp time) const {
  const Window period = periods_->place(time).first;
  const Timestamp step_start = time - (time - period.start) % step_;
  const Window slice{step_start, std::min(step_start + step_, period.end)};
  return {slice, {period.start, slice.end}, period};
}

std::shared_ptr<const WindowGrid> CumulatingGrid::localized(const TimeZone& zone) const {
  return std::make_shared<CumulatingGrid>(in_zone(periods_, zone), step_);
}

CalendarGrid::CalendarGrid(std::int64_t days, std::int64_t offset, TimeZone zone)
    : days_(days), offset_(offset), zone_(std::move(zone)) {
  if (days < 1 || days > most_days)
    throw Error(fmt::format("a window must have 1 to {} days, not {}", most_days, days));
}

WindowGrid::Placement CalendarGrid::place(Timestamp time) const {
  check_range(time);
  const std::int64_t day = std::chrono::floor<std::chrono::days>(zone_.to_local(time)).time_since_epoch().count();
  const std::int64_t days_in = floor_mod(day - offset_, days_);
  Window window{zone_.start_of_day(time, -days_in), zone_.start_of_day(time, days_ - days_in)};
  // Where clocks go back across midnight, the old date shows again after the new day has begun.
  if (time >= window.end) window = {window.end, zone_.start_of_day(time, 2 * days_ - days_in)};
  return {window, window, window};
}

std::shared_ptr<const WindowGrid> CalendarGrid::localized(const TimeZone& zone) const {
  return std::make_shared<CalendarGrid>(days_, offset_, zone);
}

}  // namespace flow
