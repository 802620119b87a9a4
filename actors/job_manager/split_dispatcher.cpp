#include "actors/job_manager/split_dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace flow {
namespace {

constexpr std::uint32_t everyone = UINT32_MAX;
/// A reader hears the floor whenever it asks for a split. To tell all readers of each rise as well would cost more than
/// reading small files does, and one that has not heard only holds time back a little longer.
constexpr std::uint32_t told_of_a_rise = 2;

}  // namespace

SplitDispatcher::Notices SplitDispatcher::add(SplitsDiscovered discovered) {
  const VertexId vertex = discovered.task.vertex;
  Source& source = sources_[vertex];
  source.listing = discovered.listing;
  for (auto gone = source.ids.begin(); gone != source.ids.lower_bound(source.listing.first);
       gone = source.ids.erase(gone)) {
    known_.erase(gone->second);
  }
  for (InputSplit& split : discovered.splits) {
    split.id = source.ids[split.index] = static_cast<SplitId>(++last_id_);
    known_[split.id] = {vertex, split.description};
  }

  const bool first = !source.queue;
  if (first) source.queue.emplace(discovered.order, graph_[vertex].parallelism);
  source.keeps_in_step = discovered.watched && discovered.order == SplitOrder::in_turn;
  source.queue->add(std::move(discovered.splits));
  Notices notices;
  if (!first) tell(source, discovered.task, everyone, std::nullopt, notices);
  for (const TaskId& reader : std::exchange(source.waiting, {})) serve(source, reader, notices);
  return notices;
}

SplitDispatcher::Notices SplitDispatcher::request(const TaskId& reader) {
  Source& source = sources_[reader.vertex];
  Notices notices;
  if (source.queue) {
    serve(source, reader, notices);
  } else {
    source.waiting.push_back(reader);
  }
  return notices;
}

SplitDispatcher::Notices SplitDispatcher::note(const SplitEnded& news) {
  Notices notices{RetireSplit{{news.task.attempt, news.task.vertex, 0}, news}};
  Source& source = sources_[news.task.vertex];
  if (!source.keeps_in_step) return notices;
  source.open.erase(news.index);
  source.reached = std::max(source.reached, news.watermark);
  if (!source.queue->pending_floor(0)) tell(source, news.task, everyone, std::nullopt, notices);
  return notices;
}

void SplitDispatcher::serve(Source& source, const TaskId& reader, Notices& notices) const {
  const std::optional<Timestamp> floor_before = source.queue->pending_floor(reader.subtask);
  std::optional<InputSplit> split = source.queue->take(reader.subtask);
  if (split && source.keeps_in_step) source.open[split->index] = {reader.subtask, split->floor};
  const PendingSplitsChanged news = source.news_for(reader);
  notices.emplace_back(
      NextInputSplit{reader, std::move(split), news.pending_floor, news.held_elsewhere, source.listing});
  if (source.queue->shared() && news.pending_floor != floor_before) {
    tell(source, reader, news.pending_floor ? told_of_a_rise : everyone, reader.subtask, notices);
  }
}

void SplitDispatcher::tell(Source& source, TaskId reader, std::uint32_t count, std::optional<std::uint32_t> except,
                           Notices& notices) const {
  const std::uint32_t readers = graph_[reader.vertex].parallelism;
  for (count = std::min(count, readers - (except ? 1 : 0)); count > 0;) {
    reader.subtask = source.last_told = (source.last_told + 1) % readers;
    if (reader.subtask == except) continue;
    notices.emplace_back(source.news_for(reader));
    --count;
  }
}

PendingSplitsChanged SplitDispatcher::Source::news_for(const TaskId& reader) const {
  PendingSplitsChanged news{reader, queue->pending_floor(reader.subtask)};
  if (keeps_in_step && open.empty() && !news.pending_floor) news.held_elsewhere = reached;
  for (const auto& [index, split] : open) {
    if (split.reader != reader.subtask) news.held_elsewhere = std::min(news.held_elsewhere, split.floor);
  }
  return news;
}

std::optional<InputPlace> SplitDispatcher::place_of(Origin origin) const {
  const auto found = known_.find(origin.split());
  if (found == known_.end()) return std::nullopt;
  InputPlace place = found->second;
  place.offset = origin.offset();
  return place;
}

}  // namespace flow
