#pragma once

#include <span>
#include <string>

#include "actors/web/job_control.hpp"

namespace flow {

/// The text of `/metrics`. Of a job that has ended there is only its status: the rest would keep alerts ringing.
std::string prometheus_metrics(std::span<const KnownJob> jobs, std::span<const TaskManagerOverview> task_managers);

}  // namespace flow
