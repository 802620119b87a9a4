#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "libflow/connectors/source.hpp"
#include "libflow/metrics/split_meter.hpp"
#include "libflow/operators/split_ledger.hpp"
#include "libflow/time/alignment.hpp"
#include "libflow/time/silence.hpp"
#include "libflow/time/stamper.hpp"

namespace flow {

/// An open split: its reader, and where its time stands. It writes to the operator's main output.
class HeldSplit {
 public:
  using Reject = std::function<void(const BadRecord&)>;

  HeldSplit(const InputSplit& split, const AnySource& source, const std::optional<TimeAssignment>& time,
            const OperatorSetup& setup);

  /// Reads and stamps up to `wanted` records. No watermark above `ceiling` goes downstream.
  ReadStatus read(std::uint32_t wanted, const Reject& reject, Timestamp ceiling, Timestamp now);
  bool periodic() const { return stamper_ && stamper_->periodic(); }
  void on_periodic(Timestamp ceiling) { stamper_->on_periodic(ceiling); }
  /// Pauses or resumes the split, by whether its watermark is beyond `limit`.
  void align_to(Timestamp limit);

  std::uint32_t index() const { return index_; }
  SplitProgress progress() const { return {reader_->position(), watermark(), stamper_ ? stamper_->save() : Bytes()}; }
  Timestamp watermark() const { return stamper_ ? std::max(floor_, stamper_->watermark()) : floor_; }
  const Silence& silence() const { return silence_; }
  /// The earliest that another look could move its time.
  Timestamp next_look() const { return pending_ ? Timestamp::max() : silence_.next_look(); }
  bool idle() const { return silence_.idle() || in_the_future_; }
  bool paused() const { return paused_; }
  const SplitMeter& meter() const { return meter_; }
  SplitMetrics metrics() const;

  /// An empty split is left alone until then, while others have records.
  Timestamp rests_until = Timestamp::min();

 private:
  void stamp(std::uint32_t from, Timestamp ceiling);

  SplitId id_;
  std::uint32_t index_;
  Batch& records_;
  Counters& counters_;
  std::unique_ptr<AnySplitReader> reader_;
  /// Null in a source without timestamps.
  std::unique_ptr<Stamper> stamper_;
  SplitMeter meter_;
  /// What the reader emitted among the records of its last call.
  std::vector<Mark> reader_watermarks_;
  /// Its first watermark, or where the clock has moved it since.
  Timestamp floor_;
  Silence silence_;
  /// Empty unless the source is aligned.
  std::optional<Stride> stride_;
  bool paused_ = false;
  bool pending_ = false;
  /// It has been read to its present end, and has had only future times. It holds no other split back, since none can
  /// make its records late.
  bool in_the_future_ = false;
};

}  // namespace flow
