#include "actors/hosts/local_job.hpp"

#include <algorithm>

#include <caf/send.hpp>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "actors/hosts/machine.hpp"
#include "actors/job_manager/execution_graph.hpp"
#include "actors/job_manager/job_manager.hpp"
#include "actors/task_manager/task_manager.hpp"
#include "libflow/plan/compile.hpp"
#include "libflow/time/time_text.hpp"

namespace flow {
namespace {

constexpr std::uint32_t highest_default_parallelism = 16;

/// Sorts by time, and differs even between runs that start together.
std::string run_name(Timestamp now, JobId job) {
  std::string time = to_string(Timestamp::from_seconds(now.millis() / 1000));
  std::erase_if(time, [](char letter) { return letter == '-' || letter == ':'; });
  std::ranges::replace(time, ' ', '-');
  return fmt::format("{}-{:06x}", time, static_cast<std::uint64_t>(job) >> 40);
}

}  // namespace

LocalJob::LocalJob(caf::actor_system& system, const Host& host, const Job& job, Options options, const Monitor& monitor,
                   std::function<void()> on_end) {
  Resources resources = machine_resources();
  if (options.parallelism == 0) options.parallelism = std::min(resources.cores, highest_default_parallelism);
  const auto id = static_cast<JobId>(host.environment.random.next());
  const auto program = compile(job, options, run_name(host.environment.clock.now(), id));
  resources.slots = slots_needed(program->graph);
  log_ = std::make_shared<RunLog>(program, host.environment, monitor);

  JobListener listener;
  listener.on_status = [log = log_, on_end = std::move(on_end)](const JobStatusChanged& change) {
    log->add(change);
    if (is_terminal(change.status)) on_end();
  };
  listener.on_warning = std::bind_front(&RunLog::add_warning, log_);
  if (monitor.on_progress) listener.on_progress = std::bind_front(&RunLog::add_progress, log_);

  const Address job_manager = "local-jobmanager";
  job_manager_ = spawn_job_manager(system, host, job_manager);
  task_manager_ = spawn_task_manager(
      system, host, {"local-taskmanager", job_manager, resources, {{program->graph.program, program}}});
  client_ = spawn_client(system, host, job_manager, {id, program->graph}, std::move(listener));
  on_stop_.emplace(monitor.stop, [this] { cancel(); });
}

LocalJob::~LocalJob() {
  on_stop_.reset();
  caf::anon_send_exit(client_, caf::exit_reason::user_shutdown);
  caf::anon_send_exit(task_manager_, caf::exit_reason::user_shutdown);
  caf::anon_send_exit(job_manager_, caf::exit_reason::user_shutdown);
}

void LocalJob::cancel() const { caf::anon_send(client_, CancelJob{}); }

}  // namespace flow
