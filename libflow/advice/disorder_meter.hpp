#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "libflow/advice/disorder.hpp"
#include "libflow/time/time_guard.hpp"
#include "libflow/windows/window_grid.hpp"

namespace flow::advice {

/// The `max_jump` that is tried.
inline constexpr Duration wild_jump = std::chrono::hours(1);

/// Records of one kind, and the first of them.
struct Sightings {
  struct Place {
    std::size_t split = 0;
    std::uint64_t offset = 0;

    friend auto operator<=>(const Place&, const Place&) = default;
  };

  Sightings& operator+=(const Sightings& other);

  std::uint64_t count = 0;
  Place place = {};
  Timestamp time = {};
};

/// What the splits that were read have shown.
struct Findings {
  explicit Findings(std::span<const Duration> delays) : either_way(delays), unguarded(delays), guarded(delays) {}

  Findings& operator+=(const Findings& other);

  /// As a job sees it by default.
  Disorder by_default() const { return Disorder(either_way) += unguarded; }
  /// As one with `max_jump(wild_jump)` does.
  Disorder with_max_jump() const { return Disorder(either_way) += guarded; }

  // A record is in the first, or if the guard makes a difference to it, in both others.
  Disorder either_way;
  Disorder unguarded;
  Disorder guarded;

  std::uint64_t splits = 0;
  std::uint64_t rejected = 0;
  /// Records from which the guard has made no watermark.
  std::uint64_t distrusted = 0;
  /// Times that jumped ahead, and that those after them did not follow.
  Sightings wild;
  /// Times too far ahead of the clock to move a watermark.
  Sightings future;
};

/// Follows the times of one split as a job's watermark would, both with and without `max_jump`.
class DisorderMeter {
 public:
  /// `windows` are tumbling, or null. Adds to `findings`.
  DisorderMeter(std::size_t split, const WindowGrid* windows, Duration future_tolerance, const OperatorContext& context,
                Findings& findings);

  void add(Timestamp time, std::uint64_t offset);
  void finish();

 private:
  struct Progress {
    Timestamp first = Timestamp::max();
    Timestamp highest = Timestamp::min();

    void raise(Timestamp time);
  };

  void count(Timestamp time, Timestamp highest, Disorder& disorder);
  void confirm_suspect();

  std::size_t split_;
  const WindowGrid* windows_;
  Timestamp horizon_;
  Findings& findings_;
  Outputs no_outputs_{{}};
  Counters counters_;
  TimeGuard guard_;

  Progress unguarded_;
  Progress guarded_;
  /// The last that was looked up.
  Window window_;
  /// The highest time, if the guard distrusts it, and how many trusted ones have stayed far behind it.
  std::optional<Sightings> suspect_;
  int witnesses_ = 0;
};

}  // namespace flow::advice
