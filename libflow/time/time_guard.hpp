#pragma once

#include <optional>

#include "libflow/runtime/operator.hpp"
#include "libflow/time/watermark_settings.hpp"

namespace flow {

/// Keeps wild timestamps from moving the watermark, where one of them would make everything after it late.
/// Their records still reach their windows.
class TimeGuard {
 public:
  TimeGuard(WatermarkSettings settings, const OperatorSetup& setup);

  /// Reads the clock, for the records that follow.
  void begin_batch();
  bool trusts(Timestamp time) { return time <= trusted_up_to_ || examine(time); }
  /// Tells the user of what the batch has shown. Its first time stands for all in the check of their unit.
  void end_batch(Timestamp first);

  /// Whether the producer's clock seems to be fast: there have been several times, and all were in the future.
  bool always_ahead() const { return !highest_ && times_ahead_ >= 3; }

  /// The highest trusted time that was examined, which is all that a checkpoint keeps.
  std::optional<Timestamp> highest() const { return highest_; }
  void set_highest(std::optional<Timestamp> time) { highest_ = time; }

 private:
  bool examine(Timestamp time);
  bool confirms_jump(Timestamp time);
  void set_trusted_limit();
  void check_unit(Timestamp time);
  void diagnose(Ailment ailment, const std::string& cause, std::string remedy) const;

  WatermarkSettings settings_;
  const OperatorContext& context_;
  Counters& counters_;

  Timestamp horizon_;
  std::uint64_t times_ahead_ = 0;
  /// Times up to here need no closer look.
  Timestamp trusted_up_to_ = Timestamp::min();
  std::optional<Timestamp> highest_;
  /// The latest time beyond `max_jump`, and how many in a row have agreed with it.
  Timestamp jump_;
  int jump_witnesses_ = 0;

  std::optional<Timestamp> future_to_report_;
  std::optional<Timestamp> jump_to_report_;
  bool unit_checked_ = false;
};

}  // namespace flow
