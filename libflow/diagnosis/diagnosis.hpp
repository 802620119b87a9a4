#pragma once

#include <vector>

#include "libflow/time/time_zone.hpp"
#include "messages/job_details.hpp"

namespace flow {

/// UTC if this machine does not know the job's zone, since that is no reason for the job to fail.
TimeZone zone_of(const JobGraph& graph);

/// What is the matter with a job, warnings first. A healthy one gets notes at most.
std::vector<Finding> diagnose(const JobDetails& job, const TimeZone& zone);

}  // namespace flow
