#pragma once

// How a source's input reaches its readers. The first subtask lists the splits; the JobMaster hands them out.
//
//   SplitsDiscovered
//   RequestNextInputSplit -> NextInputSplit, and PendingSplitsChanged to the other readers
//
// The splits of a watched source keep coming, so `SplitsDiscovered` does too, and those that have ended are forgotten:
//
//   SplitEnded -> RetireSplit, to the first subtask

#include <cstdint>
#include <optional>
#include <vector>

#include "messages/ids.hpp"
#include "messages/timestamp.hpp"

namespace flow {

struct InputSplit {
  /// Given by the JobMaster.
  SplitId id{};
  Bytes description;
  /// Where the split holds event time until it is opened: its watermark after its first record.
  Timestamp floor = Timestamp::min();
  /// Its place among the splits of its source.
  std::uint32_t index = 0;
  /// What its watermark generator had learned at the checkpoint that it comes from.
  Bytes time_state = {};
};

enum class SplitOrder : std::uint8_t {
  /// Splits are short, like files. A free reader takes the one with the lowest floor.
  in_turn,
  /// Splits last as long as the job, like partitions. They are dealt out evenly and all read at once.
  side_by_side,
};

/// Where the first subtask's list of splits stood when it reported some.
struct ListingState {
  /// The last checkpoint that it had taken. The new splits are not in that one, so their readers must take it first.
  CheckpointId after{};
  /// The splits with lower indexes have ended for good, and no later checkpoint lists them.
  std::uint32_t first = 0;
};

struct SplitsDiscovered {
  TaskId task;
  SplitOrder order = SplitOrder::in_turn;
  std::vector<InputSplit> splits;
  bool watched = false;
  ListingState listing = {};
};

/// Answered once the splits are discovered.
struct RequestNextInputSplit {
  TaskId task;
};

struct NextInputSplit {
  TaskId task;
  std::optional<InputSplit> split;
  /// The lowest floor among the splits that this reader may still get. Empty if there are none.
  std::optional<Timestamp> pending_floor;
  /// As in `PendingSplitsChanged`.
  Timestamp held_elsewhere = Timestamp::max();
  ListingState listing = {};
};

/// Another reader took the split that held this one's time back, or new splits are waiting.
struct PendingSplitsChanged {
  TaskId task;
  std::optional<Timestamp> pending_floor;
  /// For watched splits that are read in turn: the lowest floor of those that other readers have, or if none has any,
  /// how far time has come. A reader that ran ahead of this would make its next split late.
  Timestamp held_elsewhere = Timestamp::max();
};

struct SplitEnded {
  TaskId task;
  std::uint32_t index = 0;
  Timestamp watermark = Timestamp::min();
  /// The last checkpoint that its reader had taken. Any later one covers the whole split.
  CheckpointId after{};
};

struct RetireSplit {
  TaskId task;
  SplitEnded news;
};

}  // namespace flow
