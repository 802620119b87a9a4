#pragma once

// The operators that keep nothing from one record to the next.

#include <functional>
#include <utility>

#include "libflow/operators/collector.hpp"
#include "libflow/runtime/replay.hpp"

namespace flow {

template <class In, class Out, class Function>
class MapOperator final : public Operator {
 public:
  MapOperator(const OperatorSetup& setup, Function function) : Operator(setup), function_(std::move(function)) {}

  Progress process(Input& input) override {
    TypedBatch<Out>& out = typed<Out>(outputs_[0]);
    return replay<In>(*this, input, [&](Record<In>& record) {
      out.push(std::invoke(function_, std::move(record.value)), record.time, record.origin);
      return !out.full();
    });
  }

 private:
  Function function_;
};

/// Makes each record one `Side` of `Both`, an `Either`.
template <class T, class Both, auto Side>
class SideOperator final : public Operator {
 public:
  /// Unless `holds_time`, the next operator never waits for this one's watermark.
  SideOperator(const OperatorSetup& setup, bool holds_time) : Operator(setup) { idle_ = !holds_time; }

  Progress process(Input& input) override {
    TypedBatch<Both>& out = typed<Both>(outputs_[0]);
    return replay<T>(*this, input, [&](Record<T>& record) {
      // In place: to copy a value whose parts were just written stalls the processor.
      Record<Both>& slot = out.slot();
      if constexpr (requires { requires Side == &Both::left; }) {
        slot.value.right.reset();
      } else {
        slot.value.left.reset();
      }
      slot.value.*Side = std::move(record.value);
      slot.time = record.time;
      slot.origin = record.origin;
      out.commit();
      return !out.full();
    });
  }
};

template <class T, class Predicate>
class FilterOperator final : public Operator {
 public:
  FilterOperator(const OperatorSetup& setup, Predicate keep) : Operator(setup), keep_(std::move(keep)) {}

  Progress process(Input& input) override {
    TypedBatch<T>& out = typed<T>(outputs_[0]);
    return replay<T>(*this, input, [&](Record<T>& record) {
      const auto keep = static_cast<bool>(std::invoke(keep_, std::as_const(record.value)));
      out.push_if(keep, std::move(record));
      return !out.full();
    });
  }

 private:
  Predicate keep_;
};

template <class In, class Out, class Function>
class FlatMapOperator final : public Operator {
 public:
  FlatMapOperator(const OperatorSetup& setup, Function function) : Operator(setup), function_(std::move(function)) {}

  Progress process(Input& input) override {
    TypedBatch<Out>& out = typed<Out>(outputs_[0]);
    const bool has_side_outputs = outputs_.size() > 1;
    return replay<In>(*this, input, [&](Record<In>& record) {
      Collector<Out> collector(outputs_, out, record.time, record.origin);
      function_(std::move(record.value), collector);
      return has_side_outputs ? !outputs_.full() : !out.full();
    });
  }

 private:
  Function function_;
};

}  // namespace flow
