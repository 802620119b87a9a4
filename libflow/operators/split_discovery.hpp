#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libflow/operators/split_ledger.hpp"
#include "libflow/time/stamper.hpp"

namespace flow {

/// The part of a source's first subtask that keeps the list of splits. It finds the floor of each that will have to
/// wait for a reader, adds those that a watched source finds, and drops them again once a checkpoint covers their end.
class SplitDiscovery {
 public:
  /// `prototype` is a batch of the source's record type. The list is kept in `ledger`.
  SplitDiscovery(const AnySource& source, const std::optional<TimeAssignment>& time, const OperatorContext& context,
                 const Batch& prototype, SplitLedger& ledger);

  void restore(std::span<const TaskState> states);
  /// All splits that are still to be read.
  SplitsDiscovered start();
  /// The new splits, if a look is due and finds any.
  std::optional<SplitsDiscovered> look(Timestamp now);
  Timestamp next_look() const { return next_look_; }

  void note(const SplitEnded& news) { ended_.push_back(news); }
  /// Brings the ledger up to date.
  void save(const CheckpointOrder& checkpoint);
  void commit(CheckpointId checkpoint);

 private:
  SplitFinder& finder();
  void add(std::vector<Bytes> descriptions);
  Timestamp probe_floor(const Bytes& description) const;
  /// Of the unfinished splits from that place in the list on.
  SplitsDiscovered report(std::size_t from) const;

  const AnySource& source_;
  SourceTraits traits_;
  const std::optional<TimeAssignment>& time_;
  const OperatorContext& context_;
  const Batch& prototype_;
  SplitLedger& ledger_;
  bool restored_ = false;

  /// Null unless the source is watched.
  std::unique_ptr<SplitFinder> finder_;
  Timestamp next_look_ = Timestamp::max();
  CheckpointId saved_{};
  /// The ends that no complete checkpoint covers yet.
  std::vector<SplitEnded> ended_;
};

}  // namespace flow
