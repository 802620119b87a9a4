#include "libflow/operators/sink_operator.hpp"

namespace flow {
namespace {

constexpr Duration retry_interval(10);

}  // namespace

SinkOperatorBase::SinkOperatorBase(const OperatorSetup& setup, std::unique_ptr<AnySinkWriter> writer, OutputLife life)
    : Operator(setup), writer_(std::move(writer)), life_(life) {}

void SinkOperatorBase::save(const CheckpointOrder& checkpoint, Snapshot& snapshot) {
  if (Bytes prepared = writer_->prepare(checkpoint); !prepared.empty()) prepared_[checkpoint.id] = std::move(prepared);
  if (prepared_.empty()) return;
  if (life_ == OutputLife::fleeting) {
    throw Error(
        "it commits in two phases, but does not say that its output lasts, so a killed job would start over and "
        "commit it again\n  Set .life = flow::OutputLife::durable in its traits.");
  }
  snapshot.own = to_bytes(prepared_);
}

void SinkOperatorBase::restore(std::span<const TaskState> states) {
  if (context_.task.subtask != 0) return;
  std::vector<Bytes> uncommitted;
  for (const TaskState& state : states) {
    if (state.own.empty()) continue;
    for (auto& [checkpoint, prepared] : from_bytes<decltype(prepared_)>(state.own))
      uncommitted.push_back(std::move(prepared));
  }
  writer_->recover(uncommitted);
}

void SinkOperatorBase::commit(CheckpointId checkpoint) {
  while (!prepared_.empty() && prepared_.begin()->first <= checkpoint) {
    writer_->commit(prepared_.begin()->second);
    prepared_.erase(prepared_.begin());
  }
}

Progress SinkOperatorBase::account(Input& input, std::size_t taken) {
  input.position += static_cast<std::uint32_t>(taken);
  if (input.position < input.limit) {
    alarm_ = context_.environment.clock.now() + retry_interval;
    return Progress::waiting;
  }
  return input.position == input.batch.size() ? Progress::done : Progress::more;
}

}  // namespace flow
