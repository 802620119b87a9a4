#pragma once

// A graph can be scaled without the job's code, so the JobManager can fit a job to the slots that it has.

#include <cstdint>

#include "messages/job_graph.hpp"

namespace flow {

JobGraph at_parallelism(JobGraph graph, std::uint32_t parallelism);

/// As many as the highest parallelism of any operator.
std::uint32_t slots_needed(const JobGraph& graph);

}  // namespace flow
