#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "messages/alignment_messages.hpp"
#include "messages/job_graph.hpp"

namespace flow {

/// Keeps the readers of each of a job's alignment groups informed of each other's watermarks.
class AlignmentGroups {
 public:
  explicit AlignmentGroups(const JobGraph& graph);

  /// Returns what is to be sent to readers.
  std::vector<GroupWatermark> note(const ReportWatermark& report);

 private:
  struct Reader {
    VertexId source{};
    std::uint32_t subtask = 0;
    Timestamp watermark = Timestamp::min();
    /// What it was last told of the others.
    Timestamp told = Timestamp::min();
  };

  const JobGraph& graph_;
  std::map<std::string, std::vector<Reader>> groups_;
};

}  // namespace flow
