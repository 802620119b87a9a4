#include "actors/hosts/local_job.hpp"

#include <algorithm>

#include <caf/send.hpp>

#include "actors/client/client.hpp"
#include "actors/hosts/local_web.hpp"
#include "actors/hosts/machine.hpp"
#include "actors/job_manager/job_manager.hpp"
#include "actors/task_manager/task_manager.hpp"
#include "libflow/plan/compile.hpp"
#include "libflow/plan/scaling.hpp"

namespace flow {
namespace {

constexpr std::uint32_t highest_default_parallelism = 16;

}  // namespace

LocalJob::LocalJob(caf::actor_system& system, const Host& host, const Job& job, Options options, const Monitor& monitor,
                   std::function<void()> on_end)
    : id_(static_cast<JobId>(host.environment.random.next())), stop_(monitor.stop) {
  Resources resources = machine_resources();
  if (options.parallelism == 0) options.parallelism = std::min(resources.cores, highest_default_parallelism);
  state_.emplace(job, options, host.environment, executable_fingerprint);
  const auto program = compile(job, options, state_->run_name());
  resources.slots = slots_needed(program->graph);
  log_ = std::make_shared<RunLog>(program, host.environment, monitor);
  if (monitor.on_resume && !state_->resume_notice().empty()) monitor.on_resume(state_->resume_notice());

  JobListener listener;
  listener.on_status = [log = log_, on_end = std::move(on_end)](const JobStatusChanged& change) {
    log->add(change);
    if (is_terminal(change.status)) on_end();
  };
  listener.on_warning = std::bind_front(&RunLog::add_warning, log_);
  if (monitor.on_progress) listener.on_progress = std::bind_front(&RunLog::add_progress, log_);

  const Address job_manager = "local-jobmanager";
  // Before any actor starts, since its port may be taken.
  if (options.web_port) {
    web_ = std::make_unique<LocalWeb>(system, host, job_manager,
                                      JobOverview{program->graph.name, host.environment.clock.now(), {id_}},
                                      *options.web_port, monitor.on_web_link);
    listener.on_status = web_->note_before(std::move(listener.on_status));
  }
  job_manager_ = spawn_job_manager(system, host, job_manager);
  task_manager_ = spawn_task_manager(
      system, host,
      {"local-taskmanager", job_manager, resources, in_process_launcher(host, {{program->graph.program, program}})});
  client_ = spawn_client(system, host, job_manager, {id_, program->graph, state_->plan()}, std::move(listener));
  if (web_) web_->interface().serve();
  on_stop_.emplace(monitor.stop, [this, savepoint = monitor.stop_with_savepoint] { cancel(savepoint); });
}

LocalJob::~LocalJob() {
  on_stop_.reset();
  web_.reset();
  caf::anon_send_exit(client_, caf::exit_reason::user_shutdown);
  caf::anon_send_exit(task_manager_, caf::exit_reason::user_shutdown);
  caf::anon_send_exit(job_manager_, caf::exit_reason::user_shutdown);
}

void LocalJob::cancel(bool with_savepoint) const { caf::anon_send(client_, CancelJob{{}, with_savepoint}); }

Summary LocalJob::conclude() {
  // Cleared only now: a crash before this resumes from the last checkpoint, and has nothing left to do.
  try {
    if (state_ && log_->summary().status == JobStatus::finished) state_->clear();
  } catch (const Error& error) {
    log_->add_warning(
        std::string(error.what()) +
        "\n  The output is complete, but its checkpoints may be left. To run the job again, use --fresh.");
  }
  state_.reset();
  // Whoever has asked for the stop should not have to wait for those who watch.
  if (web_ && !stop_.stop_requested()) web_->interface().linger();
  return log_->outcome();
}

}  // namespace flow
