#include "actors/web/savepoint_triggers.hpp"

#include <algorithm>

#include "actors/cluster/savepoint_copy.hpp"
#include "actors/transport/cluster_key.hpp"
#include "actors/web/http.hpp"
#include "libflow/report/job_words.hpp"

namespace flow {
namespace {

std::string stop_with_savepoint(const JobControl& control, JobId job, bool drains, const std::stop_token& give_up) {
  control.end({.job = job, .with_savepoint = true, .drain = drains, .awaits_restart = true});
  JobStatusChanged end = control.await_end(job, give_up);
  if (end.savepoint.empty()) throw Error("the job has taken no savepoint: it is " + describe(end));
  return std::move(end.savepoint);
}

}  // namespace

std::string SavepointTriggers::start(const JobOverview& job, SavepointRequest request) {
  const JobId id = job.latest.job;
  const std::scoped_lock lock(mutex_);
  if (request.trigger.empty()) request.trigger = make_secret().substr(0, 32);
  if (position_of(id, request.trigger) != triggers_.end()) return request.trigger;
  if (is_terminal(job.latest.status)) throw HttpError(HttpStatus::conflict, "The job has already ended.");
  make_room();

  std::packaged_task<std::string(std::stop_token)> task([&control = control_, id, request](std::stop_token give_up) {
    prepare_for_savepoint(request.copy_to);
    return copy_savepoint(request.stops ? stop_with_savepoint(control, id, request.drains, give_up)
                                        : control.take_savepoint(id, give_up),
                          request.copy_to)
        .string();
  });
  triggers_.push_back({id, request.trigger, task.get_future().share(), std::jthread(std::move(task))});
  return request.trigger;
}

std::optional<SavepointTriggers::Outcome> SavepointTriggers::find(JobId job, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = position_of(job, id);
  return found == triggers_.end() ? std::nullopt : std::optional(found->outcome);
}

std::list<SavepointTriggers::Trigger>::iterator SavepointTriggers::position_of(JobId job, const std::string& id) {
  return std::ranges::find_if(triggers_, [&](const Trigger& each) { return each.job == job && each.id == id; });
}

void SavepointTriggers::make_room() {
  std::size_t in_progress = 0;
  for (Trigger& each : triggers_) {
    if (!is_ready(each.outcome)) {
      ++in_progress;
    } else if (each.thread.joinable()) {
      each.thread.join();
    }
  }
  if (in_progress >= max_in_progress)
    throw HttpError(HttpStatus::too_many_requests, "Too many savepoints are in progress. Wait for one to complete.");
  if (triggers_.size() >= max_kept) triggers_.erase(std::ranges::find_if(triggers_, is_ready, &Trigger::outcome));
}

}  // namespace flow
