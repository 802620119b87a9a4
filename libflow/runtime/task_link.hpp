#pragma once

#include <functional>
#include <variant>

#include "messages/alignment_messages.hpp"
#include "messages/channel_messages.hpp"
#include "messages/job_messages.hpp"
#include "messages/metrics_messages.hpp"
#include "messages/split_messages.hpp"
#include "messages/task_messages.hpp"

namespace flow {

using TaskReport = std::variant<SplitsDiscovered, RequestNextInputSplit, SplitEnded, ReportWatermark, ReportCounters,
                                ReportMetrics, JobWarning>;

/// A task's way out: the actor that hosts it.
class TaskLink {
 public:
  virtual ~TaskLink() = default;

  virtual void send_downstream(ChannelEvent event) = 0;
  virtual void send_upstream(Credit credit) = 0;
  /// To the JobManager.
  virtual void report(TaskReport report) = 0;
  /// Stores the keyed state in `folder`, unless that is empty, and then tells the JobManager.
  virtual void acknowledge(AcknowledgeCheckpoint acknowledgement, const std::string& folder) = 0;
  /// A function that any thread may call, at any time, to have the task stepped.
  virtual std::function<void()> waker() = 0;
};

inline const ChannelId& channel_of(const ChannelEvent& event) {
  return std::visit([](const auto& message) -> const ChannelId& { return message.channel; }, event);
}

}  // namespace flow
