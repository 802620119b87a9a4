#pragma once

// The pages of Flink's REST API about failures, checkpoints and savepoints.

#include "actors/web/rest_pages.hpp"
#include "actors/web/savepoint_triggers.hpp"

namespace flow::rest {

/// The newest `most`.
Json exceptions(const KnownJob& job, std::size_t most);
Json checkpoints(const KnownJob& job);
Json savepoint(const SavepointTriggers::Outcome& outcome);

}  // namespace flow::rest
