#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "libflow/connectors/sink.hpp"

namespace flow {

/// Shows a test each record as soon as it arrives, for a `TestRun` on the same thread. Copies share their records.
template <class T>
class TestSink final : public Sink<T> {
 public:
  /// In the order of their arrival.
  const std::vector<T>& values() const { return arrivals_->values; }
  /// The event time of each of those.
  const std::vector<Timestamp>& times() const { return arrivals_->times; }

  /// Returns `values()` and forgets them, so that the next check sees only what is new.
  std::vector<T> take() const { return std::exchange(*arrivals_, {}).values; }

  SinkTraits traits() const override {
    return {.name = "test-sink", .destination = "a test", .blocking = false, .single = true};
  }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext&) const override {
    return std::make_unique<Writer>(*arrivals_);
  }

 private:
  struct Arrivals {
    std::vector<T> values;
    std::vector<Timestamp> times;
  };

  class Writer final : public SinkWriter<T> {
   public:
    explicit Writer(Arrivals& arrivals) : arrivals_(arrivals) {}

    std::size_t write(std::span<Record<T>> records) override {
      for (Record<T>& record : records) {
        arrivals_.values.push_back(std::move(record.value));
        arrivals_.times.push_back(record.time);
      }
      return records.size();
    }

   private:
    Arrivals& arrivals_;
  };

  std::shared_ptr<Arrivals> arrivals_ = std::make_shared<Arrivals>();
};

}  // namespace flow
