#pragma once

#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "actors/web/job_control.hpp"
#include "actors/web/savepoint_request.hpp"

namespace flow {

/// The savepoints that were asked for over HTTP. Each is awaited by a thread of its own, and clients poll for it by its
/// trigger id. Any thread may call it.
class SavepointTriggers {
 public:
  static constexpr std::size_t max_in_progress = 16;
  static constexpr std::size_t max_kept = 256;

  /// Gives the savepoint's folder, or throws why there is none.
  using Outcome = std::shared_future<std::string>;

  explicit SavepointTriggers(const JobControl& control) : control_(control) {}

  /// Returns the trigger id. A request that repeats an id starts nothing new.
  std::string start(const JobOverview& job, SavepointRequest request);
  std::optional<Outcome> find(JobId job, const std::string& id);

 private:
  struct Trigger {
    JobId job{};
    std::string id;
    Outcome outcome;
    std::jthread thread;
  };

  std::list<Trigger>::iterator position_of(JobId job, const std::string& id);
  void make_room();

  const JobControl& control_;
  std::mutex mutex_;
  /// Oldest first.
  std::list<Trigger> triggers_;
};

inline bool is_ready(const SavepointTriggers::Outcome& outcome) {
  return outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace flow
