#include "libflow/operators/sink_operator.hpp"

namespace flow {
namespace {

constexpr Duration retry_interval(10);

}  // namespace

SinkOperatorBase::SinkOperatorBase(const OperatorSetup& setup, std::unique_ptr<AnySinkWriter> writer)
    : Operator(setup), writer_(std::move(writer)) {}

Bytes SinkOperatorBase::prepare(CheckpointId checkpoint) { return prepared_[checkpoint] = writer_->prepare(); }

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
