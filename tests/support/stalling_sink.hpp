#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "libflow/connectors/sink.hpp"

namespace flow::test {

/// Takes only as many records as the test has allowed, at first none. Copies share their state.
template <class T>
class StallingSink final : public Sink<T> {
 public:
  void allow(std::size_t records) const { state_->allowed += records; }
  void allow_all() const { state_->allowed = std::numeric_limits<std::size_t>::max(); }
  const std::vector<T>& taken() const { return state_->taken; }

  SinkTraits traits() const override { return {.name = "stalling", .blocking = false, .single = true}; }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext&) const override {
    return std::make_unique<Writer>(*state_);
  }

 private:
  struct State {
    std::size_t allowed = 0;
    std::vector<T> taken;
  };

  class Writer final : public SinkWriter<T> {
   public:
    explicit Writer(State& state) : state_(state) {}

    std::size_t write(std::span<Record<T>> records) override {
      const std::size_t count = std::min(records.size(), state_.allowed - state_.taken.size());
      for (const Record<T>& record : records.first(count)) state_.taken.push_back(record.value);
      return count;
    }

   private:
    State& state_;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace flow::test
