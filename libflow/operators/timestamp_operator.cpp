#include "libflow/operators/timestamp_operator.hpp"

#include <algorithm>

namespace flow {

TimestampOperatorBase::TimestampOperatorBase(const OperatorSetup& setup, const TimeAssignment& time)
    : Operator(setup),
      settings_(time.settings),
      stamper_(time.make_stamper(setup)),
      meter_("subtask " + std::to_string(context_.task.subtask), stamper_.get(), context_.environment.clock.now()),
      silence_(time.settings) {
  if (stamper_->periodic()) next_periodic_ = context_.environment.clock.now() + settings_.interval;
  set_alarm();
}

void TimestampOperatorBase::stamp(std::uint32_t from) {
  if (outputs_[0].size() == from) return;
  pass_on_restored_watermark(from);
  stamper_->stamp(from, outputs_[0].size(), Timestamp::max());
  const Timestamp now = context_.environment.clock.now();
  meter_.observe(outputs_[0], from, now);
  meter_.note_life(now);
  silence_.end();
  idle_ = false;
  set_alarm();
}

Progress TimestampOperatorBase::on_alarm(Timestamp now, bool starved) {
  flush();
  if (now >= next_periodic_) {
    next_periodic_ = now + settings_.interval;
    if (!idle_) stamper_->on_periodic(Timestamp::max());
  }
  if (starved) {
    const Timestamp watermark = silence_.observe(now, outputs_.watermark());
    // An idle channel's watermarks are ignored, so one that the clock has moved takes a moment of activity.
    idle_ = silence_.idle() && (!idle_ || watermark <= outputs_.watermark());
    outputs_.mark_main(outputs_[0].size(), watermark);
  }
  set_alarm();
  if (!starved) alarm_ = std::max(alarm_, now + Duration(1));
  return Progress::done;
}

void TimestampOperatorBase::save(const CheckpointOrder&, Snapshot& snapshot) {
  snapshot.own = to_bytes(std::pair(stamper_->watermark(), stamper_->save()));
}

// Splits may now reach other subtasks than before, so each starts where the slowest stood.
void TimestampOperatorBase::restore(std::span<const TaskState> states) {
  std::optional<std::pair<Timestamp, Bytes>> slowest;
  for (const TaskState& state : states) {
    auto saved = from_bytes<std::pair<Timestamp, Bytes>>(state.own);
    if (!state.drained && (!slowest || saved < *slowest)) slowest = std::move(saved);
  }
  if (!slowest) return;
  stamper_->restore(slowest->first, slowest->second);
  restored_ = slowest->first;
}

void TimestampOperatorBase::measure_input(TaskMetrics& metrics) {
  meter_.note_empty(context_.environment.clock.now());
  InputMeter all;
  all.add(meter_);
  SplitMetrics& split = metrics.input.emplace(all.read(settings_, context_.options)).splits.emplace_back(meter_.read());
  split.watermark = outputs_.watermark();
  split.idle = idle_;
}

// Not at once: a subtask that gets no input must start with its end, or it would hold time back for a moment.
void TimestampOperatorBase::pass_on_restored_watermark(std::uint32_t position) {
  if (restored_) outputs_.mark_main(position, *std::exchange(restored_, std::nullopt));
}

Progress TimestampOperatorBase::finish() {
  restored_.reset();
  return Progress::done;
}

void TimestampOperatorBase::set_alarm() {
  const bool due_back_in_idleness = silence_.idle() && !idle_;
  alarm_ = due_back_in_idleness ? Timestamp::min() : std::min(next_periodic_, silence_.next_look());
}

}  // namespace flow
