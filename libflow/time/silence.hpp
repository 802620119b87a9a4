#pragma once

#include <optional>

#include "libflow/time/watermark_settings.hpp"

namespace flow {

/// What becomes of a split that has nothing to read: it goes idle, its watermark follows the clock, or both.
/// Only a look that finds nothing lengthens a silence, so a backlog behind a stalled sink never counts as one.
class Silence {
 public:
  explicit Silence(const WatermarkSettings& settings)
      : idle_after_(settings.idle_after), follow_after_(settings.follow_clock_after), interval_(settings.interval) {}

  /// The split, which is at `watermark`, was found empty. Returns where its watermark is now.
  [[nodiscard]] Timestamp observe(Timestamp now, Timestamp watermark);
  void end() { spell_.reset(); }

  bool begun() const { return spell_.has_value(); }
  bool idle() const { return spell_ && spell_->idle; }
  /// The earliest that another look could make a difference.
  Timestamp next_look() const;

 private:
  struct Spell {
    Timestamp since;
    Timestamp next_move;
    /// The watermark when the clock took over.
    std::optional<Timestamp> moved_from = {};
    bool idle = false;
  };

  std::optional<Duration> idle_after_;
  std::optional<Duration> follow_after_;
  Duration interval_;
  std::optional<Spell> spell_;
};

}  // namespace flow
