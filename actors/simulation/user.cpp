#include "actors/simulation/user.hpp"

#include <caf/send.hpp>

#include "actors/client/client.hpp"
#include "actors/job_manager/job_manager.hpp"
#include "libflow/report/summary.hpp"

namespace flow {

using namespace std::chrono_literals;

void User::submit() {
  job_manager_ = cluster_.manager_of(job_manager_node);
  if (!job_manager_) return submit_after(1s);
  if (!state_folder_) open_state_folder();
  if (done_) return;

  const Program& program = *setup_.programs[submissions_++ % setup_.programs.size()];
  timeline_.add(fmt::format("the job is submitted at parallelism {}", program.options.parallelism));
  waits_since_ = cluster_.elapsed();
  downtime_.reset();
  const NodeId node = cluster_.user_node();
  cluster_.scheduler().act_on(node, [&] {
    client_ = spawn_client(cluster_.scheduler().system(), cluster_.host(node), Cluster::job_manager_address,
                           {.job = static_cast<JobId>(dice_.next()), .graph = program.graph, .recovery = recovery_},
                           {.on_status = std::bind_front(&User::hear, this), .on_warning = [](const std::string&) {}});
  });
  // A first attempt is not stored, and may outlive its JobManager.
  recovery_.after_attempt = 1;
}

void User::start_over_after(Cluster::Time downtime) {
  client_ = nullptr;
  state_folder_.reset();
  submit_after(downtime);
}

bool User::stop_for(Cluster::Time downtime) {
  if (!client_ || downtime_) return false;
  downtime_ = downtime;
  cluster_.scheduler().act_on(cluster_.user_node(),
                              [this] { caf::anon_send(client_, CancelJob{.job = {}, .with_savepoint = true}); });
  return true;
}

void User::go_on_after_stop(const JobStatusChanged& change) {
  if (change.status == JobStatus::canceled) {
    timeline_.add("the job was not running, and is canceled");
    return submit_after(*downtime_);
  }
  // The same command must lead there too.
  savepoint_ = dice_.one_in(2) ? change.savepoint : "";
  timeline_.add(savepoint_.empty() ? "the job has stopped with a savepoint, and will resume"
                                   : "the job has stopped with a savepoint, and will start from it");
  start_over_after(*downtime_);
}

void User::open_state_folder() {
  Options options = setup_.programs.front()->options;
  options.checkpoint_interval = setup_.checkpoint_interval;
  options.from_savepoint = savepoint_;
  try {
    state_folder_.emplace(job_, options, cluster_.host(cluster_.user_node()).environment, [] { return "simulated"; });
    recovery_ = state_folder_->plan();
  } catch (const Error& error) {
    failure_ = error.what();
    done_ = true;
  }
}

void User::hear(const JobStatusChanged& change) {
  if (change.status == JobStatus::running) waits_since_.reset();
  if (!is_terminal(change.status)) return;
  client_ = nullptr;
  if (downtime_ && (change.status == JobStatus::stopped || change.status == JobStatus::canceled))
    return go_on_after_stop(change);
  const bool job_manager_lost = cluster_.manager_of(job_manager_node) != job_manager_;
  const bool found_no_slots =
      waits_since_ && cluster_.elapsed() - *waits_since_ >= (max_ticks_waiting_for_slots - 1) * heartbeat_interval;
  if (change.status == JobStatus::finished || !(job_manager_lost || found_no_slots)) return finish(change);
  timeline_.add("the submission has failed: " + change.failure->message);
  submit_after(dice_.up_to(2s));
}

void User::finish(const JobStatusChanged& change) {
  done_ = true;
  timeline_.add(change.failure ? "the job has failed" : "the job has finished");
  if (change.failure) {
    failure_ = change.failure->message;
  } else {
    records_read_ = summarize(*setup_.programs.front(), change.counters).read;
    state_folder_->clear();
  }
}

void User::submit_after(Cluster::Time delay) {
  cluster_.scheduler().after(delay, [this, plan = ++plans_] {
    if (plan == plans_) submit();
  });
}

}  // namespace flow
