#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "libflow/checkpoint/restorer.hpp"
#include "libflow/metrics/task_meter.hpp"
#include "libflow/operators/source_operator.hpp"
#include "libflow/plan/program.hpp"
#include "libflow/runtime/brake.hpp"
#include "libflow/runtime/input_gate.hpp"
#include "libflow/runtime/output_gate.hpp"
#include "libflow/runtime/pace.hpp"

namespace flow {

/// One subtask without its actor: an operator between its input and output channels. Messages only leave work
/// behind; `step()` does it. Any call may throw, which ends the task.
class Task {
 public:
  /// The keyed state that `submitted` restores must be in memory.
  Task(std::shared_ptr<const Program> program, const SubmitTask& submitted, const Environment& environment,
       TaskLink& link);

  /// A source lists its splits, and asks for one.
  void start();

  void receive(ChannelEvent event) { input_.receive(std::move(event)); }
  void receive(Credit credit) { output_.on_credit(std::move(credit)); }
  void receive(const NextInputSplit& next);
  void receive(const PendingSplitsChanged& update);
  void receive(const SplitEnded& news);
  void receive(const GroupWatermark& update);
  void receive(Wake);

  void receive(const TriggerCheckpoint& trigger) { triggered_ = trigger.checkpoint; }
  void receive(const DrainTask&) { cut_short_ = true; }
  void commit(CheckpointId checkpoint);

  /// Does a short stretch of work. Returns whether another step should follow at once.
  bool step();
  /// Whether the last step stopped for want of credit.
  bool backpressured() const { return backpressured_; }
  /// When the task wants a step even if no message comes.
  std::optional<Timestamp> alarm() const;

  /// All input has passed through, and `EndOfInput` has been sent.
  bool drained() const { return drained_; }
  /// It has taken its part in the last checkpoint, and needs nothing more from its neighbors.
  bool closed() const { return closed_; }
  Counters counters() const;
  /// The same with a new serial number. The caller sends them to the JobMaster.
  Counters counters_to_report();
  void report_metrics();

 private:
  struct BatchInWork {
    Records message;
    Input input;
  };

  /// One call of the operator. Returns false if it has nothing to do.
  bool work();
  Progress next_call();
  Progress continue_batch();
  Progress continue_watermark();
  Progress continue_alarm();
  Progress continue_to_end();
  bool alarm_has_rung() const;
  /// What it does until its next step.
  TimeSheet::Activity activity(bool has_more_to_do) const;
  void take_input();
  /// Takes the task's part in a checkpoint, and sends the barrier on.
  void take_checkpoint(const CheckpointOrder& checkpoint);

  /// A reader can end without ever asking for a split, if it hears first that others have taken them all.
  bool open() const { return source_ != nullptr ? source_->open() || drained_ : input_.open(); }
  void announce_idleness();
  void flush(std::chrono::nanoseconds now);
  std::optional<Wait> current_wait() const;
  bool owes_report() const { return release_put_off_ || counters() != reported_; }
  void report_if_due();

  std::shared_ptr<const Program> program_;
  TaskLink& link_;
  TaskMeter meter_;
  OperatorContext context_;
  Counters counters_;
  InputGate input_;
  OutputGate output_;
  std::unique_ptr<Operator> operator_;
  /// The same operator, if it is a source.
  SourceOperator* source_;

  Restorer restorer_;
  /// A checkpoint that a source has yet to take.
  std::optional<CheckpointOrder> triggered_;
  /// The job is stopping, and does nothing that its last checkpoint would not cover.
  bool closed_ = false;
  /// What a key group will likely take in the next snapshot, going by the last.
  std::size_t group_bytes_ = 0;
  /// A source is to end where it is.
  bool cut_short_ = false;

  // At most one of these is under way: no input is taken in mid-firing.
  std::optional<BatchInWork> batch_;
  std::optional<Timestamp> watermark_;
  bool in_alarm_ = false;

  Pace pace_;
  Brake brake_;
  /// The last step did nothing, because of the brake.
  bool resting_ = false;
  bool announced_idle_ = false;
  bool backpressured_ = false;
  bool drained_ = false;
  std::chrono::nanoseconds last_flush_{};
  Counters reported_;
  Timestamp next_report_ = Timestamp::min();
  bool release_put_off_ = false;
};

}  // namespace flow
