#pragma once

#include <optional>

#include "messages/finding.hpp"
#include "messages/job_graph.hpp"
#include "messages/status.hpp"

namespace flow {

/// A warning, if over 1% of the operator's records were late.
std::optional<Finding> late_records(const JobGraph& graph, VertexId vertex, const Counters& counted, bool finite);

}  // namespace flow
