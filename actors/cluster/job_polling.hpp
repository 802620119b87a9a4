#pragma once

#include <algorithm>
#include <thread>

#include "libflow/error.hpp"
#include "messages/dispatcher_messages.hpp"

namespace flow {

/// Calls `list_jobs` until the job has ended or its status meets the condition, and returns that status.
template <class Lister, class Condition>
JobStatusChanged poll_job(JobId job, Lister list_jobs, Condition is_met) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    const std::vector<JobOverview> known = list_jobs();
    const auto found = std::ranges::find(known, job, [](const JobOverview& each) { return each.latest.job; });
    if (found == known.end()) throw Error("the cluster no longer has the job");
    if (is_terminal(found->latest.status) || is_met(found->latest)) return found->latest;
  }
}

}  // namespace flow
