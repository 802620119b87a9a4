#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "libflow/time/disorder_histogram.hpp"
#include "libflow/time/stamper.hpp"
#include "messages/metrics_messages.hpp"

namespace flow {

/// Measures the times in one split, at a cost for each batch and not for each record.
class SplitMeter {
 public:
  /// The stamper, which may be null, must outlive it.
  SplitMeter(std::string name, const Stamper* stamper, Timestamp now);

  /// The batch's records from `from` on have just been stamped.
  void observe(const Batch& batch, std::uint32_t from, Timestamp now);
  void count_rejected(std::uint64_t rows) { metrics_.rejected += rows; }
  void note_life(Timestamp now) { last_life_ = last_look_ = now; }
  /// Only this lengthens a silence: a split that nobody has looked at may have a backlog.
  void note_empty(Timestamp now) { last_look_ = now; }

  /// Without what only the split's holder knows: its watermark, and whether it is idle or paused.
  SplitMetrics read() const;

 private:
  friend class InputMeter;

  void sample(const Batch& batch, std::uint32_t from, std::uint64_t weight);

  const Stamper* stamper_;
  SplitMetrics metrics_;
  DisorderHistogram disorder_;
  std::uint64_t batches_since_sample_ = 0;
  Timestamp last_life_;
  Timestamp last_look_;
  Timestamp last_rise_;
};

/// Sums up the splits of one subtask.
class InputMeter {
 public:
  /// For a split that is open, on a copy that is read once.
  void add(const SplitMeter& split);
  void add_ended(const SplitMeter& split);
  /// Without the splits that are open.
  InputMetrics read(const WatermarkSettings& settings, const Options& options) const;

 private:
  DisorderHistogram disorder_;
  std::optional<Duration> delay_;
  std::optional<SplitMetrics> ended_;
  Timestamp last_rise_;
};

}  // namespace flow
