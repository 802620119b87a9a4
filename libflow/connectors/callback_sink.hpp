#pragma once

#include <concepts>
#include <utility>

#include "libflow/connectors/sink.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {

template <class T, class Function>
class CallbackSink final : public Sink<T> {
  static_assert(std::invocable<Function&, T&&> || std::invocable<Function&, T&&, Timestamp>,
                "flow: a callback must take the stream's record, and may take its flow::Timestamp after it");

 public:
  CallbackSink(Function function, SinkTraits traits) : function_(std::move(function)), traits_(std::move(traits)) {}

  SinkTraits traits() const override { return traits_; }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext&) const override {
    return std::make_unique<Writer>(function_);
  }

 private:
  class Writer final : public SinkWriter<T> {
   public:
    explicit Writer(Function function) : function_(std::move(function)) {}

    std::size_t write(std::span<Record<T>> records) override {
      for (Record<T>& record : records) {
        try {
          if constexpr (std::invocable<Function&, T&&>) {
            function_(std::move(record.value));
          } else {
            function_(std::move(record.value), record.time);
          }
        } catch (...) {
          throw current_error(record.origin);
        }
      }
      return records.size();
    }

   private:
    Function function_;
  };

  Function function_;
  SinkTraits traits_;
};

template <class Function>
struct CallbackTarget {
  Function function;
  SinkTraits traits;

  template <class T>
  CallbackSink<T, Function> sink_for() const {
    return {function, traits};
  }
};

/// Calls `function(record)` or `function(record, time)` as records come, one at a time, on a thread of its own.
/// It may block, which slows the job down to its pace.
template <class Function>
CallbackTarget<Function> callback(Function function) {
  return {std::move(function), {.name = "callback", .destination = "a callback", .single = true}};
}

/// Drops the records.
inline auto discard() {
  const auto ignore = [](const auto&) {};
  return CallbackTarget<decltype(ignore)>{ignore, {.name = "discard", .destination = "nowhere", .blocking = false}};
}

}  // namespace flow
