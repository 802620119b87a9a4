#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "messages/ids.hpp"

namespace flow {

/// Which job has which of the TaskManagers' slots.
class SlotPool {
 public:
  void add(const Address& task_manager, std::uint32_t slots);
  /// Returns the jobs that had slots there.
  std::vector<JobId> remove(const Address& task_manager);

  /// Spreads the slots over the TaskManagers, and returns where each one is. Gives all or none.
  std::optional<std::vector<Address>> allocate(JobId job, std::uint32_t count);
  void release(JobId job);
  std::uint32_t free() const;
  std::uint32_t free_at(const Address& task_manager) const { return task_managers_.at(task_manager).free; }
  std::uint32_t held_by(JobId job) const;

 private:
  struct Slots {
    std::uint32_t free = 0;
    std::map<JobId, std::uint32_t> taken;
  };

  std::map<Address, Slots> task_managers_;
};

}  // namespace flow
