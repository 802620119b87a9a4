#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include <flow/flow.hpp>

#include "tools/bench/flow/events.hpp"

namespace bench {

struct Checksum {
  std::atomic<std::uint64_t> rows = 0;
  std::atomic<std::uint64_t> sum = 0;
  /// Those that were committed, with the one that ends the job.
  std::atomic<std::uint64_t> checkpoints = 0;
};

template <class... Field>
std::uint64_t row_hash(Field... field) {
  std::uint64_t hash = 0;
  ((hash = flow::scramble(hash + static_cast<std::uint64_t>(field) + golden_gamma)), ...);
  return hash;
}

/// Adds up `hash_of(row)`. Only committed rows count.
template <class T, class HashOf>
class ChecksumSink final : public flow::Sink<T> {
 public:
  ChecksumSink(Checksum& checksum, HashOf hash_of) : checksum_(checksum), hash_of_(hash_of) {}

  /// It claims to be durable, so that checkpoints go to the disk as they do for the other engines.
  flow::SinkTraits traits() const override {
    return {.name = "checksum", .blocking = false, .life = flow::OutputLife::durable};
  }

  std::unique_ptr<flow::SinkWriter<T>> open(const flow::OperatorContext& context) const override {
    return std::make_unique<Writer>(*this, context.task.subtask == 0);
  }

 private:
  /// Rows, and the sum of their hashes.
  using Part = std::pair<std::uint64_t, std::uint64_t>;

  class Writer final : public flow::SinkWriter<T> {
   public:
    Writer(const ChecksumSink& sink, bool is_first) : sink_(sink), is_first_(is_first) {}

    std::size_t write(std::span<flow::Record<T>> records) override {
      for (const flow::Record<T>& record : records) part_.second += sink_.hash_of_(record.value);
      part_.first += records.size();
      return records.size();
    }

    flow::Bytes prepare(const flow::CheckpointOrder&) override { return flow::to_bytes(std::exchange(part_, {})); }

    void commit(const flow::Bytes& prepared) override {
      const auto [rows, sum] = flow::from_bytes<Part>(prepared);
      sink_.checksum_.rows += rows;
      sink_.checksum_.sum += sum;
      if (is_first_) ++sink_.checksum_.checkpoints;
    }

   private:
    const ChecksumSink& sink_;
    bool is_first_;
    Part part_;
  };

  Checksum& checksum_;
  HashOf hash_of_;
};

template <class Stream, class HashOf>
void write_checksum(const Stream& rows, Checksum& checksum, HashOf hash_of) {
  rows.write(ChecksumSink<typename Stream::Value, HashOf>(checksum, hash_of));
}

}  // namespace bench
