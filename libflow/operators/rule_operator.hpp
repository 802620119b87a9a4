#pragma once

#include <utility>

#include "libflow/operators/collector.hpp"
#include "libflow/runtime/replay.hpp"

namespace flow {

/// Calls `emit(collector, record, rules)` for a stream without keys. Its input is an `Either` of a record and a rule.
template <class In, class Out, class Book, class Emit>
class RuleOperator final : public Operator {
 public:
  RuleOperator(const OperatorSetup& setup, Book book, Emit emit)
      : Operator(setup), book_(std::move(book)), emit_(std::move(emit)) {}

  Progress process(Input& input) override {
    return replay<In>(*this, input, [this](Record<In>& record) {
      if (book_.absorb(record.value)) return true;
      Collector<Out> out(outputs_, typed<Out>(outputs_[0]), record.time, record.origin);
      emit_(out, std::move(*record.value.left), std::as_const(book_.rules));
      return !outputs_.full();
    });
  }

  StateShape state_shape() const override { return {"broadcast rules"}; }
  void save(const CheckpointOrder&, Snapshot& snapshot) override { snapshot.own = pack(book_.rules); }
  void restore(std::span<const TaskState> states) override { book_.restore(states); }

 private:
  Book book_;
  Emit emit_;
};

}  // namespace flow
