#include "actors/client/client.hpp"

#include "actors/plain_actor.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {
namespace {

constexpr Duration progress_interval(250);

class Client {
 public:
  using Interface = ClientActor;

  Client(Interface::pointer self, const Host& host, Address address, SubmitJob job, JobListener listener)
      : self_(self),
        network_(host.network),
        address_(std::move(address)),
        taker_(network_->find<JobTakerActor>({address_})),
        job_(std::move(job)),
        listener_(std::move(listener)) {}

  Interface::behavior_type start() {
    self_->set_down_handler([this](const caf::down_msg&) { lose_contact(); });
    self_->set_exception_handler([this](std::exception_ptr& exception) { return give_up_on(exception); });
    submit();
    return {
        [this](JobStatusChanged& change) { note(std::move(change)); },
        [this](const JobProgress& progress) { listener_.on_progress(progress.counters); },
        [this](const JobWarning& warning) { listener_.on_warning(warning.text); },
        [this](const WorkerOutput& output) { show(output); },
        [this](OutputMissed) { missed_output_ = true; },
        ignore<CancellationSuccess>,
        [this](const CancellationFailure& failure) { listener_.on_warning("cannot cancel: " + failure.reason); },
        [this](const CancelJob& request) { cancel(request.with_savepoint); },
        [this](const Connected&) { rejoin(); },
        [this](Tick) { ask_for_progress(); },
    };
  }

 private:
  void submit() {
    if (!taker_) return give_up("the JobManager cannot be reached");
    self_->monitor(taker_);
    self_->send(taker_, job_);
    if (listener_.on_progress) self_->delayed_send(self_, progress_interval, Tick{});
  }

  void ask_for_progress() {
    self_->send(taker_, RequestJobProgress{job_.job});
    self_->delayed_send(self_, progress_interval, Tick{});
  }

  void note(JobStatusChanged change) {
    if (is_terminal(change.status)) self_->quit();
    if (change.status == JobStatus::finished && missed_output_) {
      output_failure_ = Failure{
          "the job has finished, but printed rows while this client was cut off\n  `flow logs` has the newest."};
    }
    if (is_terminal(change.status) && output_failure_) {
      change.status = JobStatus::failed;
      change.failure = output_failure_;
    }
    listener_.on_status(change);
  }

  /// If nobody can read it, the job is canceled. The Client stays until that is done, or its word could be lost.
  void show(const WorkerOutput& output) {
    if (output_failure_) return;
    try {
      listener_.on_output(output);
      answer_sender(self_, OutputShown{job_.job});
    } catch (const Error& error) {
      output_failure_ = Failure{error.what()};
      cancel(false);
    }
  }

  void cancel(bool with_savepoint) {
    cancellation_ = CancelJob{job_.job, with_savepoint};
    self_->send(taker_, *cancellation_);
  }

  void lose_contact() {
    if (job_.launch.words.empty()) return give_up("the JobManager was lost");
    taker_ = nullptr;
    listener_.on_warning("the connection to the JobManager was lost\n  The job goes on when that is back.");
    rejoin();
  }

  void rejoin() {
    if (taker_ || !network_->connect(address_, self_->ctrl())) return;
    const auto dispatcher = network_->find<DispatcherActor>({address_});
    if (!dispatcher) return self_->send(self_, Connected{address_});
    taker_ = dispatcher;
    self_->monitor(taker_);
    self_->send(dispatcher, FollowJob{job_.job});
    if (cancellation_) self_->send(taker_, *cancellation_);
  }

  void give_up(std::string cause) {
    note({.job = job_.job, .status = JobStatus::failed, .failure = Failure{std::move(cause)}});
  }

  caf::error give_up_on(const std::exception_ptr& exception) {
    cancel(false);
    try {
      std::rethrow_exception(exception);
    } catch (...) {
      give_up(std::string("the job's monitor failed: ") + current_error().what());
    }
    return caf::none;
  }

  Interface::pointer self_;
  std::shared_ptr<Network> network_;
  Address address_;
  /// Empty while there is no connection.
  JobTakerActor taker_;
  SubmitJob job_;
  JobListener listener_;
  std::optional<CancelJob> cancellation_;
  std::optional<Failure> output_failure_;
  bool missed_output_ = false;
};

}  // namespace

ClientActor spawn_client(caf::actor_system& system, const Host& host, const Address& address, SubmitJob job,
                         JobListener listener) {
  return system.spawn<PlainActor<Client>>(host, address, std::move(job), std::move(listener));
}

}  // namespace flow
