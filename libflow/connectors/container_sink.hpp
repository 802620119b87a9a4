#pragma once

#include <deque>
#include <map>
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
    return {.name = "collect",
            .destination = "a container",
            .blocking = false,
            .single = true,
            .life = OutputLife::in_process};
  }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext& context) const override {
    return std::make_unique<Writer>(container_, prepared_, context.task.attempt);
  }

 private:
  /// By the names that `prepare` gave them. They outlast a writer, for the next attempt to commit.
  using Prepared = std::map<Bytes, std::deque<T>>;

  class Writer final : public SinkWriter<T> {
   public:
    Writer(Container& container, std::shared_ptr<Prepared> prepared, Attempt attempt)
        : container_(container), prepared_(std::move(prepared)), attempt_(attempt) {}

    std::size_t write(std::span<Record<T>> records) override {
      for (Record<T>& record : records) held_.push_back(std::move(record.value));
      return records.size();
    }

    Bytes prepare(const CheckpointOrder& checkpoint) override {
      const std::scoped_lock lock(container_mutex);
      Bytes name = to_bytes(std::tuple(attempt_.job, attempt_.number, checkpoint.id));
      (*prepared_)[name] = std::exchange(held_, {});
      return name;
    }

    void commit(const Bytes& name) override {
      const std::scoped_lock lock(container_mutex);
      const auto records = prepared_->extract(name);
      if (!records) return;
      for (T& record : records.mapped()) container_.insert(container_.end(), std::move(record));
    }

   private:
    Container& container_;
    std::shared_ptr<Prepared> prepared_;
    Attempt attempt_;
    std::deque<T> held_;
  };

  Container& container_;
  std::shared_ptr<Prepared> prepared_ = std::make_shared<Prepared>();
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
