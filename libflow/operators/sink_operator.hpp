#pragma once

#include <map>
#include <memory>

#include "libflow/connectors/stand_in.hpp"
#include "libflow/plan/plan.hpp"
#include "libflow/runtime/operator.hpp"

namespace flow {

/// Ties a sink's two phases to the job's checkpoints.
class SinkOperatorBase : public Operator {
 public:
  Progress settle(bool) override { return writer_->delivered() ? Progress::done : Progress::waiting; }
  void flush() override { writer_->flush(); }
  StateShape state_shape() const override { return {"a sink"}; }
  void save(const CheckpointOrder& checkpoint, Snapshot& snapshot) override;
  void restore(std::span<const TaskState> states) override;
  void commit(CheckpointId checkpoint) override;

 protected:
  SinkOperatorBase(const OperatorSetup& setup, std::unique_ptr<AnySinkWriter> writer, OutputLife life);

  /// Moves the input past the records that the writer took.
  Progress account(Input& input, std::size_t taken);

  std::unique_ptr<AnySinkWriter> writer_;

 private:
  OutputLife life_;
  std::map<CheckpointId, Bytes> prepared_;
};

template <class T>
class SinkOperator final : public SinkOperatorBase {
 public:
  SinkOperator(const OperatorSetup& setup, const std::shared_ptr<const Sink<T>>& sink)
      : SinkOperatorBase(setup, sink->open(setup.context), sink->traits().life) {}

  Progress process(Input& input) override {
    const auto records = typed<T>(input.batch).records().subspan(input.position, input.limit - input.position);
    return account(input, records.empty() ? 0 : static_cast<SinkWriter<T>&>(*writer_).write(records));
  }
};

template <class T>
Node sink_node(const std::shared_ptr<const Sink<T>>& sink);

template <class T>
Node simulated_sink_node(const std::shared_ptr<const Sink<T>>& sink, const std::string& folder) {
  SinkModel<T> model = sink->model();
  if (!model.committed_rows) return sink_node<T>(stand_in_for(*sink, folder));
  Node node = sink_node<T>(model.sink ? model.sink : sink);
  node.committed_rows = std::move(model.committed_rows);
  return node;
}

template <class T>
Node sink_node(const std::shared_ptr<const Sink<T>>& sink) {
  const SinkTraits traits = sink->traits();
  return {.kind = traits.name,
          .make_operator = operator_factory<SinkOperator<T>>(sink),
          .sink = traits,
          .stand_in = [sink](const std::string& folder) { return simulated_sink_node(sink, folder); },
          .single = traits.single};
}

}  // namespace flow
