#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "libflow/error.hpp"
#include "libflow/runtime/outputs.hpp"
#include "libflow/runtime/typed_batch.hpp"

namespace flow {

/// Names a further output of an operator, with a record type of its own. Copies stand for the same output.
template <class T>
class SideOutput {
 public:
  explicit SideOutput(std::string name) : name_(std::make_shared<const std::string>(std::move(name))) {}

  const std::string& name() const { return *name_; }
  std::shared_ptr<const void> tag() const { return name_; }
  const void* address() const { return name_.get(); }

 private:
  std::shared_ptr<const std::string> name_;
};

/// Takes the results of a user's function. They get the time of the record, or the window, that they came from.
template <class T>
class Collector {
 public:
  using Value = T;

  Collector(Outputs& outputs, TypedBatch<T>& main, Timestamp time, Origin origin)
      : outputs_(outputs), main_(main), time_(time), origin_(origin) {}

  /// The event time that what is emitted gets.
  Timestamp time() const { return time_; }

  void emit(const T& value) { main_.push(value, time_, origin_); }
  void emit(T&& value) { main_.push(std::move(value), time_, origin_); }

  template <class Side>
  void emit(const SideOutput<Side>& output, std::type_identity_t<Side> value) {
    Batch* batch = outputs_.find(output.address());
    if (batch == nullptr) {
      throw Error("nothing reads the side output \"" + output.name() +
                  "\"\n  Call side_output(...) on this operator's stream, and write that to a sink or to discard().");
    }
    typed<Side>(*batch).push(std::move(value), time_, origin_);
  }

 private:
  friend struct CrossJoin;

  Outputs& outputs_;
  TypedBatch<T>& main_;
  Timestamp time_;
  Origin origin_;
};

}  // namespace flow
