#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "messages/timestamp.hpp"

namespace flow {

/// One reader's side of alignment: how far its splits may go, and when its group should hear from it.
/// `held` is where the reader holds time.
class ReaderAlignment {
 public:
  explicit ReaderAlignment(Duration drift) : drift_(drift) {}

  void set_lowest_of_others(Timestamp watermark) { others_ = watermark; }
  /// A split whose watermark is beyond this must wait.
  Timestamp limit(Timestamp held) const { return std::min(held, others_) + drift_; }

  /// Whether to send `held` now, in which case it counts as sent. The group's view then lags by less than the drift,
  /// so the slowest split of all is never paused for good.
  bool take_report(Timestamp held, bool paused);

 private:
  Duration drift_;
  Timestamp others_ = Timestamp::min();
  std::optional<Timestamp> reported_;
};

/// How many records of a split move its watermark by about the drift. A split can pause only between two reads, so a
/// longer read would carry it far past its limit.
class Stride {
 public:
  explicit Stride(Duration drift) : drift_(drift) {}

  std::uint32_t records() const { return records_; }
  void observe(std::uint32_t records_read, Duration watermark_moved);

 private:
  Duration drift_;
  std::uint32_t records_ = 1;
};

}  // namespace flow
