#pragma once

#include <memory>
#include <optional>

#include "libflow/metrics/split_meter.hpp"
#include "libflow/runtime/replay.hpp"
#include "libflow/time/silence.hpp"
#include "libflow/time/stamper.hpp"

namespace flow {

/// Assigns times after the source. Each subtask counts as one split; watermarks from upstream end here.
class TimestampOperatorBase : public Operator {
 public:
  Progress advance(Timestamp) final { return Progress::done; }
  Progress on_alarm(Timestamp now, bool starved) final;
  Progress finish() final;
  void flush() final { pass_on_restored_watermark(outputs_[0].size()); }

  StateShape state_shape() const final { return {"assign_timestamps"}; }
  void save(const CheckpointOrder& checkpoint, Snapshot& snapshot) final;
  void restore(std::span<const TaskState> states) final;
  void measure_input(TaskMetrics& metrics) final;

 protected:
  TimestampOperatorBase(const OperatorSetup& setup, const TimeAssignment& time);

  /// Stamps the output's records from `from` on.
  void stamp(std::uint32_t from);

 private:
  void pass_on_restored_watermark(std::uint32_t position);
  void set_alarm();

  WatermarkSettings settings_;
  std::unique_ptr<Stamper> stamper_;
  SplitMeter meter_;
  Timestamp next_periodic_ = Timestamp::max();
  Silence silence_;
  std::optional<Timestamp> restored_;
};

template <class T>
class TimestampOperator final : public TimestampOperatorBase {
 public:
  TimestampOperator(const OperatorSetup& setup, const TimeAssignment& time) : TimestampOperatorBase(setup, time) {}

  Progress process(Input& input) override {
    TypedBatch<T>& out = typed<T>(outputs_[0]);
    const std::uint32_t from = out.size();
    const Progress progress = replay<T>(*this, input, [&](Record<T>& record) {
      out.push(std::move(record));
      return !out.full();
    });
    stamp(from);
    return progress;
  }
};

}  // namespace flow
