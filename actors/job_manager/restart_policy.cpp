#include "actors/job_manager/restart_policy.hpp"

#include <algorithm>
#include <utility>

namespace flow {

std::optional<Duration> RestartPolicy::delay_after(Fault fault, const std::string& place, std::uint64_t records_read) {
  if (fault == Fault::certain) return std::nullopt;
  if (fault == Fault::doubtful) {
    if (places_.size() == most_doubtful_faults || !places_.insert(place).second) return std::nullopt;
    furthest_failure_ = std::max(furthest_failure_, records_read);
  }
  return std::exchange(delay_, std::min(2 * delay_, longest_delay));
}

void RestartPolicy::note_checkpoint(std::uint64_t records_read) {
  delay_ = first_delay;
  if (records_read > furthest_failure_) places_.clear();
}

}  // namespace flow
