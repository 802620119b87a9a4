#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>

#include "libflow/connectors/source.hpp"
#include "libflow/runtime/operator.hpp"
#include "libflow/runtime/task_link.hpp"
#include "libflow/time/stamper.hpp"

namespace flow {

/// One reader of a source: asks for splits, reads the one that is furthest behind, and merges their watermarks.
/// Port 1 takes the rejected rows.
class SourceOperator final : public Operator {
 public:
  SourceOperator(const OperatorSetup& setup, std::shared_ptr<const AnySource> source,
                 std::optional<TimeAssignment> time);

  void start(TaskLink& link);
  void assign(NextInputSplit next);
  void set_pending_floor(std::optional<Timestamp> floor) { pending_floor_ = floor; }
  /// Whether it has learned if there is anything for it to read.
  bool open() const { return open_; }

  /// Reads up to `wanted` records from one split. It is `done` when the input has ended.
  Progress read(std::uint32_t wanted);

  /// Has the next read look at the splits that were empty.
  void wake();

  Progress process(Input&) override { return Progress::done; }
  void commit(CheckpointId checkpoint) override;

 private:
  struct HeldSplit {
    SplitId id{};
    std::unique_ptr<AnySplitReader> reader;
    /// Null in a source without timestamps.
    std::unique_ptr<Stamper> stamper;
    Timestamp floor;
    /// When the split was first found empty, if it has been so ever since.
    std::optional<Timestamp> empty_since = {};
    /// An empty split is left alone until then, while others have records.
    Timestamp rests_until = Timestamp::min();
    bool idle = false;

    Timestamp watermark() const { return stamper ? std::max(floor, stamper->watermark()) : floor; }
  };
  using Splits = std::list<HeldSplit>;

  void request_split_if_wanted();
  Splits::iterator next_to_read(Timestamp now);
  void read_split(Splits::iterator split, std::uint32_t wanted, Timestamp now);
  void note_emptiness(HeldSplit& split, bool got_records, ReadStatus status, Timestamp now);
  void call_periodic_generators(Timestamp now);
  void update_time();
  /// Where the pending splits, and the active ones other than `except`, hold time.
  Timestamp held_at(const HeldSplit* except) const;
  void rest(Timestamp now);
  void reject(const BadRecord& record);

  std::shared_ptr<const AnySource> source_;
  SourceTraits traits_;
  std::optional<TimeAssignment> time_;
  std::function<void(const BadRecord&)> reject_;
  TaskLink* link_ = nullptr;

  /// Least recently read first.
  Splits splits_;
  /// The last positions of the splits that have ended, until they are committed.
  std::vector<Bytes> ended_;
  /// Empty once the JobMaster has no more splits for this reader.
  std::optional<Timestamp> pending_floor_ = Timestamp::min();
  bool asking_ = false;
  bool open_ = false;
  std::uint64_t reads_ = 0;
  Timestamp next_periodic_ = Timestamp::max();
};

}  // namespace flow
