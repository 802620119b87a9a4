#include "actors/job_manager/split_queue.hpp"

#include <algorithm>

namespace flow {

SplitQueue::SplitQueue(std::vector<InputSplit> splits, SplitOrder order, std::uint32_t readers)
    : queues_(order == SplitOrder::in_turn ? 1 : readers) {
  std::ranges::sort(splits, {}, [](const InputSplit& split) { return std::pair(split.floor, split.id); });
  for (std::size_t index = 0; index < splits.size(); ++index) {
    queues_[index % queues_.size()].push_back(std::move(splits[index]));
  }
}

std::optional<InputSplit> SplitQueue::take(std::uint32_t reader) {
  std::deque<InputSplit>& queue = queues_[reader % queues_.size()];
  if (queue.empty()) return std::nullopt;
  InputSplit split = std::move(queue.front());
  queue.pop_front();
  return split;
}

std::optional<Timestamp> SplitQueue::pending_floor(std::uint32_t reader) const {
  const std::deque<InputSplit>& queue = queues_[reader % queues_.size()];
  return queue.empty() ? std::nullopt : std::optional(queue.front().floor);
}

}  // namespace flow
