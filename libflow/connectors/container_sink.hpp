#pragma once

#include <cstdint>
#include <deque>
#include <mutex>

#include "libflow/connectors/sink.hpp"
#include "libflow/types/serialization.hpp"

namespace flow {

/// Guards every container that a job fills, since two sinks may share one.
inline std::mutex container_mutex;

template <class T, class Container>
class ContainerSink final : public Sink<T> {
 public:
  explicit ContainerSink(Container& container) : container_(container) {}

  SinkTraits traits() const override {
    return {.name = "collect", .destination = "a container", .blocking = false, .single = true};
  }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext&) const override {
    return std::make_unique<Writer>(container_);
  }

 private:
  class Writer final : public SinkWriter<T> {
   public:
    explicit Writer(Container& container) : container_(container) {}

    std::size_t write(std::span<Record<T>> records) override {
      for (Record<T>& record : records) held_.push_back(std::move(record.value));
      return records.size();
    }

    Bytes prepare() override { return to_bytes(committed_ + held_.size()); }

    void commit(const Bytes& prepared) override {
      const std::scoped_lock lock(container_mutex);
      for (const auto end = from_bytes<std::uint64_t>(prepared); committed_ < end; ++committed_) {
        container_.insert(container_.end(), std::move(held_.front()));
        held_.pop_front();
      }
    }

   private:
    Container& container_;
    std::deque<T> held_;
    std::uint64_t committed_ = 0;
  };

  Container& container_;
};

template <class Container>
struct ContainerTarget {
  Container& container;

  template <class T>
  ContainerSink<T, Container> sink_for() const {
    static_assert(std::convertible_to<T, typename Container::value_type>,
                  "flow: the container's elements must be of the stream's record type");
    return ContainerSink<T, Container>(container);
  }
};

/// Adds the records to a vector, a set or the like when they are committed. Leave it alone until the job has ended.
template <class Container>
ContainerTarget<Container> collect(Container& container) {
  return {container};
}

}  // namespace flow
