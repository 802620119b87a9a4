#pragma once

// How a source's input reaches its readers. The first subtask lists the splits; the JobMaster hands them out.
//
//   SplitsDiscovered
//   RequestNextInputSplit -> NextInputSplit, and PendingFloorRose to the other readers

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

struct SplitsDiscovered {
  TaskId task;
  SplitOrder order = SplitOrder::in_turn;
  std::vector<InputSplit> splits;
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
};

/// Another reader took the split that held this one's time back.
struct PendingFloorRose {
  TaskId task;
  std::optional<Timestamp> pending_floor;
};

}  // namespace flow
