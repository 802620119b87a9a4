#include "actors/client/client.hpp"

#include "actors/plain_actor.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {
namespace {

constexpr Duration progress_interval(250);

class Client {
 public:
  using Interface = ClientActor;

  Client(Interface::pointer self, JobManagerActor job_manager, SubmitJob job, JobListener listener)
      : self_(self), job_manager_(std::move(job_manager)), job_(std::move(job)), listener_(std::move(listener)) {}

  Interface::behavior_type start() {
    self_->set_down_handler([this](const caf::down_msg&) { give_up("the JobManager was lost"); });
    self_->set_exception_handler([this](std::exception_ptr& exception) { return give_up_on(exception); });
    submit();
    return {
        [this](const JobStatusChanged& change) { note(change); },
        [this](const JobProgress& progress) { listener_.on_progress(progress.counters); },
        [this](const JobWarning& warning) { listener_.on_warning(warning.text); },
        ignore<CancellationSuccess>,
        [this](const CancellationFailure& failure) { listener_.on_warning("cannot cancel: " + failure.reason); },
        [this](const CancelJob& request) { self_->send(job_manager_, CancelJob{job_.job, request.with_savepoint}); },
        [this](Tick) { ask_for_progress(); },
    };
  }

 private:
  void submit() {
    if (!job_manager_) return give_up("the JobManager cannot be reached");
    self_->monitor(job_manager_);
    self_->send(job_manager_, job_);
    if (listener_.on_progress) self_->delayed_send(self_, progress_interval, Tick{});
  }

  void ask_for_progress() {
    self_->send(job_manager_, RequestJobProgress{job_.job});
    self_->delayed_send(self_, progress_interval, Tick{});
  }

  void note(const JobStatusChanged& change) {
    if (is_terminal(change.status)) self_->quit();
    listener_.on_status(change);
  }

  void give_up(std::string cause) {
    note({.job = job_.job, .status = JobStatus::failed, .failure = Failure{std::move(cause)}});
  }

  caf::error give_up_on(const std::exception_ptr& exception) {
    self_->send(job_manager_, CancelJob{job_.job});
    try {
      std::rethrow_exception(exception);
    } catch (...) {
      give_up(std::string("the job's monitor failed: ") + current_error().what());
    }
    return caf::none;
  }

  Interface::pointer self_;
  JobManagerActor job_manager_;
  SubmitJob job_;
  JobListener listener_;
};

}  // namespace

ClientActor spawn_client(caf::actor_system& system, const Host& host, const Address& job_manager, SubmitJob job,
                         JobListener listener) {
  return system.spawn<PlainActor<Client>>(host.network->find<JobManagerActor>({job_manager}), std::move(job),
                                          std::move(listener));
}

}  // namespace flow
