#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "libflow/connectors/source.hpp"
#include "libflow/types/serialization.hpp"

namespace flow {

/// A live source that a test fills by hand, for a `TestRun` on the same thread. Copies share their content.
template <class T>
class TestSource final : public Source<T> {
 public:
  /// Each partition is a split, with a watermark of its own.
  explicit TestSource(std::uint32_t partitions = 1)
      : partitions_(std::make_shared<std::vector<Partition>>(partitions)) {}

  void push(T value) const { push(0, std::move(value)); }

  void push(std::uint32_t partition, T value) const { append(partition, std::move(value)); }

  /// A watermark for the partition, after its records so far. With `source_watermarks()`, there are no others.
  void push_watermark(Timestamp watermark) const { push_watermark(0, watermark); }
  void push_watermark(std::uint32_t partition, Timestamp watermark) const { append(partition, Promise{watermark}); }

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
  /// A partition, and the index of its next item.
  using Position = std::pair<std::uint64_t, std::uint64_t>;

  struct Promise {
    Timestamp watermark;
  };
  using Item = std::variant<T, Promise>;

  struct Partition {
    std::vector<Item> items;
    bool closed = false;
    std::function<void()> wake = [] {};
  };

  class Reader final : public SplitReader<T> {
   public:
    Reader(const Partition& partition, Position position) : partition_(partition), position_(std::move(position)) {}

    ReadStatus read(SourceOutput<T>& out) override {
      std::uint64_t& next = position_.second;
      for (; next < partition_.items.size() && out.wants_more(); ++next) {
        if (const auto* promise = std::get_if<Promise>(&partition_.items[next])) {
          out.emit_watermark(promise->watermark);
        } else {
          out.emit(std::get<T>(partition_.items[next]));
        }
      }
      if (next < partition_.items.size()) return ReadStatus::more;
      return partition_.closed ? ReadStatus::ended : ReadStatus::empty;
    }

    Bytes position() const override { return to_bytes(position_); }

   private:
    const Partition& partition_;
    Position position_;
  };

  template <class Kind>
  void append(std::uint32_t partition, Kind item) const {
    partitions_->at(partition).items.emplace_back(std::in_place_type<Kind>, std::move(item));
    partitions_->at(partition).wake();
  }

  std::shared_ptr<std::vector<Partition>> partitions_;
};

}  // namespace flow
