#pragma once

// What the dashboard's page fetches. page/types.js describes it. Times and durations are in milliseconds.

#include <span>

#include <boost/json/value.hpp>

#include "actors/web/job_control.hpp"

namespace flow {

boost::json::value overview_data(std::span<const KnownJob> jobs, std::span<const TaskManagerOverview> task_managers,
                                 bool is_local);
boost::json::value job_data(const KnownJob& job, bool is_local);

}  // namespace flow
