#pragma once

// How the readers of an alignment group, which may span sources, keep within a drift of each other.
//
//   ReportWatermark -> GroupWatermark, to each reader for which it has changed

#include "messages/ids.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// Where a reader holds event time. Until its first report, that is `Timestamp::min()`.
struct ReportWatermark {
  TaskId task;
  /// `Timestamp::max()` if the reader is idle or has ended.
  Timestamp watermark;
};

/// The lowest watermark among the group's other readers. A reader knows its own better, so the slowest never waits.
struct GroupWatermark {
  TaskId task;
  Timestamp lowest;
};

}  // namespace flow
