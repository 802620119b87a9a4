#pragma once

#include <caf/actor_system_config.hpp>

namespace flow {

/// Schedules each `HasHomeThread` actor on its own thread, unless another has nothing to do. A batch then usually
/// stays in one core's cache from operator to operator, and keyed state stays in one for good.
///
/// Like CAF's work sharing, it is fair and its idle threads sleep. CAF's default, work stealing, lets busy sources
/// starve every other actor, and polls.
void use_home_thread_scheduler(caf::actor_system_config& config, std::size_t threads);

}  // namespace flow
