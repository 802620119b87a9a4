#include "actors/user/start.hpp"

#include <future>
#include <mutex>
#include <vector>

#include <caf/actor_system.hpp>
#include <caf/event_based_actor.hpp>

#include "actors/hosts/local_job.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {
namespace {

JobEnded outcome_of(LocalJob& job) {
  try {
    return {job.conclude()};
  } catch (...) {
    Summary summary = job.log().summary();
    summary.status = JobStatus::failed;
    return {std::move(summary), current_error().what()};
  }
}

}  // namespace

/// The job's Client keeps this alive until the end. From then on it holds the outcome alone, so that a handle keeps
/// no actor from ending.
class StartedJob : public std::enable_shared_from_this<StartedJob> {
 public:
  using Callback = std::function<void(const JobEnded&)>;

  void launch(caf::actor_system& system, const Job& job, const Options& options, const Monitor& monitor) {
    const auto on_end = [&system, self = shared_from_this()] {
      // Not on a pooled thread: naming a failed record's line reads its file, and callbacks may block.
      system.spawn<caf::detached>([self] { self->conclude(); });
    };
    const Host host{real_environment(), std::make_shared<InProcessNetwork>()};
    // A short job can end before its constructor has returned.
    const std::scoped_lock lock(mutex_);
    running_ = std::make_unique<LocalJob>(system, host, job, options, monitor, on_end);
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    if (running_) running_->cancel();
  }

  void on_end(Callback callback) {
    std::unique_lock lock(mutex_);
    if (outcome_) {
      lock.unlock();
      callback(*outcome_);
    } else {
      callbacks_.push_back(std::move(callback));
    }
  }

  const JobEnded& wait() const {
    concluded_.wait();
    return *outcome_;
  }

 private:
  void conclude() noexcept {
    JobEnded outcome = outcome_of(*take_running());
    for (const Callback& callback : publish(std::move(outcome))) callback(*outcome_);
    conclusion_.set_value();
  }

  std::unique_ptr<LocalJob> take_running() {
    const std::scoped_lock lock(mutex_);
    return std::move(running_);
  }

  /// Returns the callbacks that were waiting for it.
  std::vector<Callback> publish(JobEnded outcome) {
    const std::scoped_lock lock(mutex_);
    outcome_ = std::move(outcome);
    return std::move(callbacks_);
  }

  std::mutex mutex_;
  std::unique_ptr<LocalJob> running_;
  std::vector<Callback> callbacks_;
  /// Set once, and never changed.
  std::optional<JobEnded> outcome_;
  std::promise<void> conclusion_;
  std::shared_future<void> concluded_ = conclusion_.get_future();
};

void JobHandle::stop() const { job_->stop(); }

void JobHandle::on_end(std::function<void(const JobEnded&)> callback) const { job_->on_end(std::move(callback)); }

Summary JobHandle::wait() const {
  const JobEnded& end = job_->wait();
  if (end.failure) throw JobFailed(*end.failure, end.summary);
  return end.summary;
}

JobHandle start(caf::actor_system& system, const Job& job, const Options& options, const Monitor& monitor) {
  require_fair_scheduler(system);
  const auto started = std::make_shared<StartedJob>();
  started->launch(system, job, options, monitor);
  return JobHandle(started);
}

}  // namespace flow
