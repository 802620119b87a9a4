#include "actors/job_manager/split_dispatcher.hpp"

#include <utility>

namespace flow {

SplitDispatcher::Notices SplitDispatcher::add(SplitsDiscovered discovered) {
  const VertexId vertex = discovered.task.vertex;
  for (InputSplit& split : discovered.splits) {
    known_.push_back({vertex, split.description});
    split.id = static_cast<SplitId>(known_.size());
  }
  Source& source = sources_[vertex];
  SplitQueue& queue = source.queue.emplace(std::move(discovered.splits), discovered.order, graph_[vertex].parallelism);
  Notices notices;
  for (const TaskId& reader : std::exchange(source.waiting, {})) serve(queue, reader, notices);
  return notices;
}

SplitDispatcher::Notices SplitDispatcher::request(const TaskId& reader) {
  Source& source = sources_[reader.vertex];
  Notices notices;
  if (source.queue) {
    serve(*source.queue, reader, notices);
  } else {
    source.waiting.push_back(reader);
  }
  return notices;
}

void SplitDispatcher::serve(SplitQueue& queue, const TaskId& reader, Notices& notices) const {
  const std::optional<Timestamp> floor_before = queue.pending_floor(reader.subtask);
  std::optional<InputSplit> split = queue.take(reader.subtask);
  const std::optional<Timestamp> floor = queue.pending_floor(reader.subtask);
  notices.emplace_back(NextInputSplit{reader, std::move(split), floor});
  if (!queue.shared() || floor == floor_before) return;
  for (TaskId other{reader.attempt, reader.vertex}; other.subtask < graph_[reader.vertex].parallelism;
       ++other.subtask) {
    if (other != reader) notices.emplace_back(PendingFloorRose{other, floor});
  }
}

std::optional<InputPlace> SplitDispatcher::place_of(Origin origin) const {
  const auto number = static_cast<std::size_t>(origin.split());
  if (!origin.known() || number > known_.size()) return std::nullopt;
  InputPlace place = known_[number - 1];
  place.offset = origin.offset();
  return place;
}

}  // namespace flow
