#include "actors/job_manager/split_queue.hpp"

#include <algorithm>

namespace flow {

void SplitQueue::add(std::vector<InputSplit> splits) {
  const auto rank = [](const InputSplit& split) { return std::pair(split.floor, split.id); };
  std::ranges::sort(splits, {}, rank);
  for (InputSplit& split : splits) {
    std::deque<InputSplit>& queue = queues_[dealt_++ % queues_.size()];
    const auto place = std::ranges::upper_bound(queue, rank(split), {}, rank);
    queue.insert(place, std::move(split));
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
