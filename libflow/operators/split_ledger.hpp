#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "libflow/connectors/source.hpp"
#include "libflow/types/layout.hpp"
#include "messages/checkpoint.hpp"

namespace flow {

/// How far one split has been read. The described members are stored.
struct SplitProgress {
  Bytes position;
  Timestamp watermark = Timestamp::min();
  /// Of its `Stamper`.
  Bytes time_state = {};
  bool ended = false;
};
BOOST_DESCRIBE_STRUCT(SplitProgress, (), (position, watermark, time_state, ended))

/// One reader's part of a source's state. A split that no reader has taken is still as it was listed, so a checkpoint
/// needs nothing from the JobMaster, and cannot miss a split that is on its way to a reader.
struct SplitLedger {
  /// Only the first subtask has this: every split from the index `first` on, as this attempt found it.
  std::deque<SplitProgress> listed;
  /// By their indexes.
  std::map<std::uint32_t, SplitProgress> taken;
  std::uint32_t first = 0;
  /// The memory of the source's `SplitFinder`.
  Bytes finder = {};
  /// The job had finished.
  bool final = false;
};
BOOST_DESCRIBE_STRUCT(SplitLedger, (), (listed, taken, first, finder, final))

/// The first subtask's ledger, with every split as it stood at a checkpoint, from the states of all readers.
SplitLedger merge_ledgers(std::span<const TaskState> readers);

}  // namespace flow
