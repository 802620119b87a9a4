#include "libflow/windows/window_grid.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

// Within these limits no sum of a time and a few lengths overflows.
constexpr std::int64_t furthest_millis = std::int64_t{1} << 62;
constexpr Duration longest(std::int64_t{1} << 59);

Duration checked_length(Duration length, std::string_view what) {
  if (length > longest) throw Error(fmt::format("{} cannot be as long as {}", what, to_string(length)));
  return require_at_least(Duration(1), length, what);
}

Duration floor_mod(Duration span, Duration period) {
  const Duration rest = span % period;
  return rest < Duration(0) ? rest + period : rest;
}

}  // namespace

SlidingGrid::SlidingGrid(Duration size, Duration slide, Duration offset)
    : size_(checked_length(size, "a window's size")),
      slide_(checked_length(slide, "a window's slide")),
      offset_(floor_mod(offset, slide_)) {}

WindowGrid::Placement SlidingGrid::place(Timestamp time) const {
  if (time.millis() > furthest_millis || time.millis() < -furthest_millis) {
    throw Error(fmt::format("the time {} ms is too far from 1970 to lie in a window", time.millis()));
  }
  const Window last = last_starting_by(time);
  if (size_ == slide_) return {last, last, last};
  const Window first = first_ending_after(time);
  const Window slice{std::max(last.start, first.end - slide_), std::min(last.start + slide_, first.end)};
  return {slice, first, last, first.start > time};
}

Window SlidingGrid::first_ending_after(Timestamp time) const { return last_starting_by(time - size_ + slide_); }

Window SlidingGrid::last_starting_by(Timestamp time) const {
  const Timestamp start = time - floor_mod(Duration(time.millis()) - offset_, slide_);
  return {start, start + size_};
}

}  // namespace flow
