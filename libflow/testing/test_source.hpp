#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "libflow/connectors/source.hpp"
#include "libflow/types/serialization.hpp"

namespace flow {

/// A live source that a test fills by hand, for a `TestRun` on the same thread. Copies share their records.
template <class T>
class TestSource final : public Source<T> {
 public:
  /// Each partition is a split, with a watermark of its own.
  explicit TestSource(std::uint32_t partitions = 1)
      : partitions_(std::make_shared<std::vector<Partition>>(partitions)) {}

  void push(T value) const { push(0, std::move(value)); }

  void push(std::uint32_t partition, T value) const {
    partitions_->at(partition).records.push_back(std::move(value));
    partitions_->at(partition).wake();
  }

  /// Ends every partition.
  void close() const {
    for (std::uint32_t partition = 0; partition < partitions_->size(); ++partition) close(partition);
  }

  void close(std::uint32_t partition) const {
    partitions_->at(partition).closed = true;
    partitions_->at(partition).wake();
  }

  SourceTraits traits() const override {
    return {.name = "test-source", .finite = false, .poll_interval = std::chrono::seconds(1)};
  }

  std::vector<Bytes> list_splits(const OperatorContext&) const override {
    std::vector<Bytes> splits;
    while (splits.size() < partitions_->size()) splits.push_back(to_bytes(Position(splits.size(), 0)));
    return splits;
  }

  std::unique_ptr<SplitReader<T>> open(const Bytes& split, const OperatorContext& context) const override {
    const auto position = from_bytes<Position>(split);
    Partition& partition = partitions_->at(position.first);
    partition.wake = context.wake;
    return std::make_unique<Reader>(partition, position);
  }

 private:
  /// A partition, and the index of its next record.
  using Position = std::pair<std::uint64_t, std::uint64_t>;

  struct Partition {
    std::vector<T> records;
    bool closed = false;
    std::function<void()> wake = [] {};
  };

  class Reader final : public SplitReader<T> {
   public:
    Reader(const Partition& partition, Position position) : partition_(partition), position_(std::move(position)) {}

    ReadStatus read(SourceOutput<T>& out) override {
      std::uint64_t& next = position_.second;
      while (next < partition_.records.size() && out.wants_more()) out.emit(partition_.records[next++]);
      if (next < partition_.records.size()) return ReadStatus::more;
      return partition_.closed ? ReadStatus::ended : ReadStatus::empty;
    }

    Bytes position() const override { return to_bytes(position_); }

   private:
    const Partition& partition_;
    Position position_;
  };

  std::shared_ptr<std::vector<Partition>> partitions_;
};

}  // namespace flow
