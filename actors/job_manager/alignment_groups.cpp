#include "actors/job_manager/alignment_groups.hpp"

#include <algorithm>
#include <utility>

namespace flow {

AlignmentGroups::AlignmentGroups(const JobGraph& graph) : graph_(graph) {
  for (std::uint32_t index = 0; index < graph.vertices.size(); ++index) {
    const JobVertex& vertex = graph.vertices[index];
    if (!vertex.alignment_group) continue;
    for (std::uint32_t subtask = 0; subtask < vertex.parallelism; ++subtask) {
      groups_[*vertex.alignment_group].push_back({VertexId{index}, subtask});
    }
  }
}

std::vector<GroupWatermark> AlignmentGroups::note(const ReportWatermark& report) {
  const std::optional<std::string>& group = graph_[report.task.vertex].alignment_group;
  if (!group) return {};
  std::vector<Reader>& readers = groups_.at(*group);

  Timestamp lowest = Timestamp::max();
  Timestamp second_lowest = Timestamp::max();
  for (Reader& reader : readers) {
    if (reader.source == report.task.vertex && reader.subtask == report.task.subtask) {
      reader.watermark = report.watermark;
    }
    second_lowest = std::min(second_lowest, std::max(lowest, reader.watermark));
    lowest = std::min(lowest, reader.watermark);
  }

  std::vector<GroupWatermark> notices;
  for (Reader& reader : readers) {
    const Timestamp of_others = reader.watermark == lowest ? second_lowest : lowest;
    if (std::exchange(reader.told, of_others) != of_others) {
      notices.push_back({{report.task.attempt, reader.source, reader.subtask}, of_others});
    }
  }
  return notices;
}

}  // namespace flow
