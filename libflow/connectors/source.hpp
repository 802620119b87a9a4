#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libflow/formats/bad_record.hpp"
#include "libflow/runtime/operator_context.hpp"
#include "libflow/runtime/typed_batch.hpp"
#include "messages/split_messages.hpp"

namespace flow {

struct SourceTraits {
  /// The operator's default name.
  std::string name = "source";
  /// Whether the input ends. If not, the job must declare its disorder.
  bool finite = true;
  SplitOrder order = SplitOrder::side_by_side;
  /// Whether its calls may block. Each of its subtasks then has a thread of its own.
  bool blocking = false;
  /// How soon a split that had nothing is read again, unless `OperatorContext::wake` comes first.
  Duration poll_interval = Duration(10);
  /// If it reads files: the file, or the folder below which it reads all.
  std::optional<std::string> path = {};
};

enum class ReadStatus : std::uint8_t {
  /// There may be more right now.
  more,
  /// There is nothing more for now.
  empty,
  ended,
};

/// One call of a reader: where its records go, and how many are wanted.
struct ReadRequest {
  Batch& records;
  SplitId split{};
  std::uint32_t wanted = 0;
  const std::function<void(const BadRecord&)>& reject;
  /// Takes the reader's own watermarks.
  std::vector<Mark>& watermarks;
};

template <class T>
class SourceOutput {
 public:
  explicit SourceOutput(const ReadRequest& request)
      : batch_(typed<T>(request.records)),
        reject_(request.reject),
        watermarks_(request.watermarks),
        split_(request.split),
        wanted_(request.wanted) {}

  /// A reader should return once this is false.
  bool wants_more() const { return wanted_ > 0 && !batch_.full(); }

  void emit(T value) {
    slot() = std::move(value);
    emit_slot();
  }

  /// An older record to fill in place, which spares allocations. `emit_slot` sends it.
  T& slot() { return batch_.slot().value; }
  void emit_slot() { send_slot(Origin()); }
  /// `offset` is what `Source::describe` gets if an operator fails on this record.
  void emit_slot(std::uint64_t offset) { send_slot(Origin(split_, offset)); }

  /// Promises that no later record of this split has this time or an earlier one. The split's watermark is the higher
  /// of this and what the job's strategy makes.
  void emit_watermark(Timestamp watermark) {
    watermarks_.push_back({batch_.size(), watermark});
    --wanted_;
  }

  /// Stops the job or keeps the row aside, as the job's options say.
  void reject(const BadRecord& record) {
    reject_(record);
    --wanted_;
  }

 private:
  void send_slot(Origin origin) {
    batch_.slot().time = Timestamp::min();
    batch_.slot().origin = origin;
    batch_.commit();
    --wanted_;
  }

  TypedBatch<T>& batch_;
  const std::function<void(const BadRecord&)>& reject_;
  std::vector<Mark>& watermarks_;
  SplitId split_;
  std::int64_t wanted_;
};

class AnySplitReader {
 public:
  virtual ~AnySplitReader() = default;

  virtual ReadStatus serve(const ReadRequest& request) = 0;
  /// A split that holds exactly what has not been emitted yet.
  virtual Bytes position() const = 0;
};

class AnySource {
 public:
  virtual ~AnySource() = default;

  virtual SourceTraits traits() const = 0;
  /// Describes the parts of the input that can be read apart. They must not depend on the parallelism.
  virtual std::vector<Bytes> list_splits(const OperatorContext& context) const = 0;
  virtual std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const = 0;
  /// Called before reading goes on from a checkpoint, with the position of every split in the order of `list_splits`.
  /// It may adjust them, or throw if the input has changed.
  virtual void resume(std::span<Bytes> /*positions*/, const OperatorContext& /*context*/) const {}
  /// The job will never again read what lies before `position`, which one of its readers gave.
  virtual void commit(const Bytes& /*position*/) const {}
  /// Words for a place in a split, such as `orders.csv:12`.
  virtual std::string describe(const Bytes& /*split*/, std::uint64_t /*offset*/, const Environment&) const {
    return {};
  }
};

/// Reads one split, for one subtask.
template <class T>
class SplitReader : public AnySplitReader {
 public:
  /// Emits records while `out.wants_more()`. It must not wait for input that has not come.
  virtual ReadStatus read(SourceOutput<T>& out) = 0;

  ReadStatus serve(const ReadRequest& request) final {
    SourceOutput<T> out(request);
    return read(out);
  }
};

/// A description of an input. All subtasks share it, so its methods must be safe to call at the same time.
template <class T>
class Source : public AnySource {
 public:
  using Value = T;

  /// `split` comes from `list_splits`, or from a reader's `position`.
  virtual std::unique_ptr<SplitReader<T>> open(const Bytes& split, const OperatorContext& context) const = 0;

  std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const final {
    return open(split, context);
  }
};

}  // namespace flow
