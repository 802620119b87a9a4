#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "messages/ids.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// A watermark inside a batch: it follows the first `position` records.
struct Mark {
  std::uint32_t position = 0;
  Timestamp watermark;

  friend bool operator==(const Mark&, const Mark&) = default;
};

struct BatchLayout {
  /// The records that make a batch full; 0 picks a number that suits their size.
  std::uint32_t capacity = 0;
  bool every_mark = false;
};

class Batch;
class Deserializer;
/// Shared only because messages must be copyable: a batch has one user at a time.
using BatchPtr = std::shared_ptr<Batch>;

/// Records of a type that only the operators at both ends know, with the watermarks between them.
class Batch {
 public:
  /// A batch is full once its records own this much memory, however few they are.
  static constexpr std::size_t max_heap_bytes = 1 << 20;
  static constexpr std::size_t max_marks = 8192;

  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  virtual ~Batch() = default;

  BatchLayout layout() const { return layout_; }
  std::uint32_t size() const { return size_; }
  bool has_records() const { return size_ > 0; }
  bool empty() const { return size_ == 0 && marks_.empty() && !has_partials(); }
  /// A full batch still takes records, but its writer should stop at the next chance.
  bool full() const { return full_; }

  /// Adds a watermark after the first `position` records. It replaces one at the same place, unless the batch's
  /// reader can tell the difference.
  void mark(std::uint32_t position, Timestamp watermark) {
    if (!layout_.every_mark && !marks_.empty() && marks_.back().position == position) {
      marks_.back().watermark = watermark;
      return;
    }
    marks_.push_back({position, watermark});
    full_ |= marks_.size() >= max_marks;
  }
  std::vector<Mark>& marks() { return marks_; }
  const std::vector<Mark>& marks() const { return marks_; }

  /// Sums of records that were combined before they were sent. The reader takes these before the records.
  Batch& partials(BatchPtr (*make)(BatchLayout)) {
    if (!partials_) partials_ = make({});
    return *partials_;
  }
  /// Null if there are none.
  const Batch* partials() const { return partials_.get(); }
  bool has_partials() const { return combined_ > 0 || (partials_ && partials_->size() > 0); }
  BatchPtr take_partials() { return std::move(partials_); }
  void give_partials(BatchPtr partials) { partials_ = std::move(partials); }
  /// Counts the records that partials stand for, here or on the sender's other channels.
  void count_combined(std::uint64_t records) { combined_ += records; }
  std::uint64_t combined() const { return combined_; }

  virtual Timestamp time_at(std::uint32_t position) const = 0;
  /// The memory that the records take.
  virtual std::size_t bytes() const = 0;
  /// An empty batch of the same record type and layout.
  virtual BatchPtr make_empty() const = 0;
  /// Empties the batch, and keeps its memory for the next records.
  virtual void clear() = 0;
  // `other` must have the same record type.
  virtual void swap(Batch& other) noexcept = 0;
  virtual void copy_from(const Batch& other) = 0;

  /// Whether the records have a binary form. If not, the next two do nothing, and the batch cannot leave its process.
  virtual bool serializable() const = 0;
  virtual void write_records(Bytes& out) const = 0;
  virtual void read_records(Deserializer& in) = 0;

 protected:
  explicit Batch(BatchLayout layout) : layout_(layout) {}

  BatchLayout layout_;
  std::uint32_t size_ = 0;
  bool full_ = false;
  std::vector<Mark> marks_;
  BatchPtr partials_;
  std::uint64_t combined_ = 0;
};

}  // namespace flow
