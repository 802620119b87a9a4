#include "actors/job_manager/failover.hpp"

#include <utility>

#include <fmt/core.h>

namespace flow {

Trouble Failover::trouble_in(const UpdateTaskExecutionState& update, const JobGraph& graph,
                             const Deployment& deployment) const {
  const Blame& blame = update.blame;
  const std::string& name = graph[blame.receiver.value_or(update.task.vertex)].name;
  if (update.state == ExecutionState::canceled)
    return {{fmt::format("\"{}\" was stopped by its TaskManager", name)}, Fault::outage};
  if (!update.with_worker)
    return {{fmt::format("\"{}\" failed: {}", name, update.cause), deployment.place_of(blame.origin)}, blame.fault};
  // If the job has run elsewhere, a machine that cannot start it is at fault, and may be mended or taken away.
  const Fault fault = blame.fault == Fault::certain && has_started_tasks_ ? Fault::outage : blame.fault;
  return {{update.cause}, fault, fault != Fault::outage};
}

bool Failover::take(const Trouble& trouble, std::uint64_t records_read) {
  if (setback_ && (setback_->fault != Fault::outage || !trouble.explains_outage)) return false;
  const Failure& failure = trouble.failure;
  const std::string place = failure.message + (failure.place ? std::to_string(failure.place->offset) : "");
  setback_ = restarts_.delay_after(trouble.fault, place, records_read).transform([&](Duration delay) {
    return Setback{trouble.fault, delay};
  });
  if (!setback_) fatal_failure_ = failure;
  return true;
}

std::optional<Duration> Failover::take_delay() {
  return std::exchange(setback_, std::nullopt).transform([](const Setback& setback) { return setback.delay; });
}

}  // namespace flow
