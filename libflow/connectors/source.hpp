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

/// What the job needs to know of a source before it opens it.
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
  /// Set if splits can appear while the job runs: how often its `SplitFinder` looks for them.
  std::optional<Duration> discovery_interval = {};
  /// Whether one subtask must read all splits.
  bool single = false;
  /// Whether it can be read again from any position, and with no thread or connection of its own.
  bool simulable = true;
  /// Whether only the process that the user started can read it.
  bool tied_to_process = false;
  /// Whether it reads standard input, which no other source can then read.
  bool reads_standard_input = false;
};

/// Why `SplitReader::read` has returned.
enum class ReadStatus : std::uint8_t {
  /// There may be more right now.
  more,
  /// There is nothing more for now.
  empty,
  /// There may be more, but it has yet to be fetched. Unlike `empty`, this never makes the split idle.
  pending,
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

/// Where a `SplitReader` puts its records. It lasts for one call of `read`.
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

/// Finds the splits of an input that grows. It lives on the first subtask.
class SplitFinder {
 public:
  virtual ~SplitFinder() = default;

  /// The splits that neither an earlier call nor the finder whose memory it has took in.
  virtual std::vector<Bytes> look() = 0;
  /// Called at a resume, before the first look, with the positions of the splits that have not ended. It may empty one,
  /// which drops the split, and find that input again.
  virtual void take_back(std::span<Bytes> /*positions*/) {}
  /// What a checkpoint keeps of it.
  virtual Bytes memory() const = 0;
};

/// What a source knows of its splits, whatever its records are.
class SplitCatalog {
 public:
  virtual ~SplitCatalog() = default;

  virtual SourceTraits traits() const = 0;
  /// Describes the parts of the input that can be read apart. They must not depend on the parallelism.
  virtual std::vector<Bytes> list_splits(const OperatorContext& context) const = 0;
  /// For a source with a `discovery_interval`: what finds further splits. `memory` is empty at the first start.
  virtual std::unique_ptr<SplitFinder> watch(const Bytes& /*memory*/, const OperatorContext& /*context*/) const {
    return nullptr;
  }
  /// Called before reading goes on from a checkpoint, with the position of every split in the order of their listing.
  /// It may adjust them, add splits at the end, or throw if the input has changed. For a source that is watched,
  /// `SplitFinder::take_back` is called instead.
  virtual void resume(std::vector<Bytes>& /*positions*/, const OperatorContext& /*context*/) const {}
  /// The job will never again read what lies before `position`, which one of its readers gave.
  virtual void commit(const Bytes& /*position*/) const {}
  /// What metrics call a split, such as `orders partition 3`. If this is empty, they number it.
  virtual std::string name_of(const Bytes& /*split*/) const { return {}; }
  /// Words for a place in a split, such as `orders.csv:12`.
  virtual std::string describe(const Bytes& /*split*/, std::uint64_t /*offset*/, const Environment&) const {
    return {};
  }
};

class AnySource : public SplitCatalog {
 public:
  virtual std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const = 0;
  /// Unless this is null, the subtask calls `open` and `commit` on it instead. Its readers can then share something,
  /// such as a connection.
  virtual std::shared_ptr<const AnySource> for_subtask(const OperatorContext& /*context*/) const { return nullptr; }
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
