#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "messages/origin.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// Says whether a job that has failed starts again, and after how long.
class RestartPolicy {
 public:
  /// Empty if the job should end. `place` names the failure, and `records_read` is how far the job had come.
  std::optional<Duration> delay_after(Fault fault, const std::string& place, std::uint64_t records_read);
  /// A checkpoint is complete. If it is past the failures so far, they are forgiven.
  void note_checkpoint(std::uint64_t records_read);

 private:
  static constexpr Duration first_delay{50};
  static constexpr Duration longest_delay{10'000};
  static constexpr std::size_t most_doubtful_faults = 3;

  Duration delay_ = first_delay;
  std::set<std::string> places_;
  std::uint64_t furthest_failure_ = 0;
};

}  // namespace flow
