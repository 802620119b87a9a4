#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "libflow/operators/held_split.hpp"
#include "libflow/operators/split_discovery.hpp"
#include "libflow/runtime/operator.hpp"
#include "libflow/runtime/task_link.hpp"

namespace flow {

/// One reader of a source: asks for splits, reads the one that is furthest behind, and merges their watermarks.
/// Port 1 takes the rejected rows.
class SourceOperator final : public Operator {
 public:
  /// Alignment opens no more splits than this for one reader. Where more overlap in time, it lets the open ones run on.
  static constexpr std::size_t most_aligned_splits = 32;

  SourceOperator(const OperatorSetup& setup, std::shared_ptr<const AnySource> source,
                 std::optional<TimeAssignment> time);

  void start(TaskLink& link);
  void assign(const NextInputSplit& next);
  void set_pending(std::optional<Timestamp> floor, Timestamp held_elsewhere);
  void note(const SplitEnded& news) { discovery_->note(news); }
  void set_group_watermark(Timestamp lowest_of_others);
  /// Whether it has learned if there is anything for it to read.
  bool open() const { return open_; }

  /// Reads up to `wanted` records from one split. It is `done` when the input has ended.
  Progress read(std::uint32_t wanted);

  /// Has the next read look at the splits that were empty.
  void wake();

  Progress process(Input&) override { return Progress::done; }
  StateShape state_shape() const override { return {"the source " + traits_.name}; }
  void save(const CheckpointOrder& checkpoint, Snapshot& snapshot) override;
  void restore(std::span<const TaskState> states) override;
  void commit(CheckpointId checkpoint) override;
  void measure_input(TaskMetrics& metrics) override;

 private:
  using Splits = std::list<HeldSplit>;

  Progress read_next(std::uint32_t wanted);
  bool wants_split() const;
  void request_split();
  Splits::iterator next_to_read(Timestamp now);
  void read_split(Splits::iterator split, std::uint32_t wanted, Timestamp now);
  void end(Splits::iterator split);
  void rest(Timestamp now);
  void reject(const BadRecord& record);

  void call_periodic_generators(Timestamp now);
  void update_time();
  /// The same for a reader of a watched source that has nothing to read.
  void update_time_without_splits(Timestamp now);
  void announce(Timestamp watermark, bool idle);
  /// Where the active splits other than `except` hold time.
  Timestamp lowest_active(const HeldSplit* except) const;
  /// The same with the pending splits.
  Timestamp held_at(const HeldSplit* except) const;
  /// The same with the splits of other readers, where those count.
  Timestamp ceiling(const HeldSplit* except) const { return std::min(held_at(except), held_elsewhere_); }

  void pause_splits_that_are_ahead();
  void report_to_group(Progress progress);
  /// The watermark that the group should wait for.
  Timestamp aligned_at() const;
  bool has_paused_split() const;
  bool crowded() const;

  std::shared_ptr<const AnySource> source_;
  /// What opens this subtask's splits: `source_`, or what that has made for it.
  std::shared_ptr<const AnySource> opener_;
  SourceTraits traits_;
  std::optional<TimeAssignment> time_;
  HeldSplit::Reject reject_;
  TaskLink* link_ = nullptr;

  /// Least recently read first.
  Splits splits_;
  InputMeter ended_splits_;
  SplitLedger ledger_;
  /// Only the first subtask has one.
  std::optional<SplitDiscovery> discovery_;
  ListingState listing_;
  CheckpointId saved_{};
  /// The positions to pass to the source as each checkpoint completes.
  std::multimap<CheckpointId, Bytes> uncommitted_;
  /// The last positions of the splits that have ended since the last checkpoint.
  std::vector<Bytes> ended_;
  /// Empty once the JobMaster has no more splits for this reader.
  std::optional<Timestamp> pending_floor_ = Timestamp::min();
  Timestamp held_elsewhere_ = Timestamp::max();
  /// Of a watched source, while this reader has no split.
  Silence vacancy_;
  bool asking_ = false;
  bool open_ = false;
  std::uint64_t reads_ = 0;
  Timestamp next_periodic_ = Timestamp::max();
  /// Empty unless the source is aligned.
  std::optional<ReaderAlignment> alignment_;
};

}  // namespace flow
