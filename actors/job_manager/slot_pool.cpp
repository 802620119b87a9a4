#include "actors/job_manager/slot_pool.hpp"

#include <algorithm>

namespace flow {

void SlotPool::add(const Address& task_manager, std::uint32_t slots) { task_managers_[task_manager].free += slots; }

std::vector<JobId> SlotPool::remove(const Address& task_manager) {
  std::vector<JobId> jobs;
  for (const auto& [job, count] : task_managers_[task_manager].taken) jobs.push_back(job);
  task_managers_.erase(task_manager);
  return jobs;
}

std::optional<std::vector<Address>> SlotPool::allocate(JobId job, std::uint32_t count) {
  if (count > free()) return std::nullopt;
  std::vector<Address> places;
  while (places.size() < count) {
    auto& [address, slots] =
        *std::ranges::max_element(task_managers_, {}, [](const auto& entry) { return entry.second.free; });
    --slots.free;
    ++slots.taken[job];
    places.push_back(address);
  }
  return places;
}

void SlotPool::release(JobId job) {
  for (auto& [address, slots] : task_managers_) {
    if (const auto taken = slots.taken.extract(job)) slots.free += taken.mapped();
  }
}

std::uint32_t SlotPool::free() const {
  std::uint32_t count = 0;
  for (const auto& [address, slots] : task_managers_) count += slots.free;
  return count;
}

std::uint32_t SlotPool::held_by(JobId job) const {
  std::uint32_t count = 0;
  for (const auto& [address, slots] : task_managers_) {
    if (const auto taken = slots.taken.find(job); taken != slots.taken.end()) count += taken->second;
  }
  return count;
}

}  // namespace flow
