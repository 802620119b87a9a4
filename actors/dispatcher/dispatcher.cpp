#include "actors/dispatcher/dispatcher.hpp"

#include <list>

#include <fmt/core.h>

#include "actors/dispatcher/audience.hpp"
#include "actors/dispatcher/job_store.hpp"
#include "actors/dispatcher/uploads.hpp"
#include "actors/plain_actor.hpp"
#include "actors/storage/state_claim.hpp"
#include "libflow/plan/scaling.hpp"
#include "libflow/report/job_words.hpp"

namespace flow {
namespace {

struct Holdings {
  JobStore store;
  ExecutableCache executables;
  std::vector<StoredJob> recovered = store.load();
};

class Dispatcher {
 public:
  using Interface = DispatcherActor;

  Dispatcher(Interface::pointer self, Host host, JobManagerActor job_manager, std::shared_ptr<Holdings> holdings)
      : self_(self),
        host_(std::move(host)),
        job_manager_(std::move(job_manager)),
        holdings_(std::move(holdings)),
        uploads_(holdings_->executables) {
    host_.network->publish({dispatcher_address}, self_->ctrl());
  }
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  ~Dispatcher() { host_.network->withdraw({dispatcher_address}); }

  Interface::behavior_type start() {
    self_->set_down_handler([this](const caf::down_msg& down) { lose_client(down.source); });
    for (StoredJob& stored : std::exchange(holdings_->recovered, {})) recover(std::move(stored));
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    return {
        [this](WorkerOutput& output) { show(std::move(output)); },
        [this](const OutputShown& news) { note(news); },
        [this](const OfferExecutable& offer) { answer(uploads_.begin(watched_sender().address(), offer)); },
        [this](const Chunk& chunk) { answer(uploads_.add(sender_as<caf::actor_addr>(self_), chunk)); },
        [this](const RequestChunk& request) { answer(uploads_.serve(request)); },
        [this](SubmitJob& submission) { submit(std::move(submission)); },
        [this](const FollowJob& request) { follow(request.job); },
        [this](const CancelJob& request) { cancel(request); },
        [this](const RequestJobProgress& request) { self_->delegate(job_manager_, request); },
        [this](ListJobs) { answer(list_jobs()); },
        [this](const RequestJobLog& request) { answer(JobLog{holdings_->store.log_of(request.job).read()}); },
        [this](const JobStatusChanged& change) { note(change); },
        [this](const JobWarning& warning) { note(warning); },
        ignore<CancellationSuccess>,
        ignore<CancellationFailure>,
        [this](Tick) { tick(); },
    };
  }

 private:
  struct Job : StoredJob {
    Audience audience;
    /// Its state folder is this run's to change.
    bool claimed = false;
    std::unique_ptr<FileLock> lock = {};

    JobId id() const { return submission.job; }
    bool has_ended() const { return is_terminal(latest.status); }
  };

  void submit(SubmitJob submission) {
    const JobStatusChanged created{.job = submission.job, .wanted_parallelism = submission.graph.parallelism};
    const bool detached = submission.launch.detached;
    Job& job = jobs_.emplace_back(StoredJob{std::move(submission), host_.environment.clock.now(), created},
                                  Audience(self_, !detached));
    job.audience.admit(watched_sender());
    dispatch(job);
  }

  void recover(StoredJob stored) {
    const bool detached = stored.submission.launch.detached;
    Job& job = jobs_.emplace_back(std::move(stored), Audience(self_, !detached));
    if (job.has_ended()) return;
    log(job, "recovered by a new JobManager");
    job.latest.status = JobStatus::restarting;
    // A first attempt is not stored, and may have outlived the JobManager.
    job.submission.recovery.after_attempt = 1;
    job.submission.graph = at_parallelism(job.submission.graph, job.latest.wanted_parallelism);
    ++job.restarts;
    dispatch(job);
  }

  void dispatch(Job& job) {
    try {
      job.lock = claim_state(job.submission);
      job.claimed = true;
      holdings_->store.save(job);
    } catch (const std::exception& error) {
      return self_->send(self_, JobStatusChanged{job.id(), JobStatus::failed, {}, Failure{error.what()}});
    }
    self_->send(job_manager_, job.submission);
    if (job.ending) self_->send(job_manager_, *job.ending);
  }

  void follow(JobId id) {
    Job* job = find(id);
    if (job == nullptr) {
      const Failure unknown{"the JobManager has come back without the job\n  Was it given the same --state-dir?"};
      return answer(JobStatusChanged{id, JobStatus::failed, {}, unknown});
    }
    if (job->has_missed_output) answer(OutputMissed{});
    answer(job->latest);
    if (!job->has_ended()) job->audience.admit(watched_sender());
  }

  void cancel(const CancelJob& request) {
    if (Job* job = find(request.job); job != nullptr && !job->has_ended()) {
      log(*job, request.with_savepoint ? "asked to stop" : "asked to cancel");
      // A drain cannot be taken back by a stop: windows may have fired.
      if (!job->ending || !job->ending->drain || !request.with_savepoint) job->ending = request;
      if (!save(*job) && request.drain)
        return answer(CancellationFailure{request.job, "the JobManager's disk has failed"});
    }
    self_->delegate(job_manager_, request);
  }

  void note(const JobStatusChanged& change) {
    Job* job = find(change.job);
    if (job == nullptr) return;
    const JobStatusChanged before = std::exchange(job->latest, change);
    if (change.status != before.status || change.status == JobStatus::created) log(*job, describe(change));
    if (change.status == JobStatus::restarting && before.status == JobStatus::running) ++job->restarts;
    if (change.wanted_parallelism == 0) job->latest.wanted_parallelism = before.wanted_parallelism;
    const bool changed_for_good = job->has_ended() || job->latest.wanted_parallelism != before.wanted_parallelism;
    // Its checkpoints stay until its end is stored, or a crash would start it from nothing.
    if (changed_for_good && save(*job) && job->has_ended()) tidy(*job);
    if (job->has_ended()) job->lock.reset();
    job->audience.tell(change);
    if (!job->has_ended()) return;
    job->audience.dismiss();
    jobs_.splice(jobs_.end(), jobs_, std::ranges::find(jobs_, change.job, &Job::id));
    prune();
  }

  void note(const JobWarning& warning) {
    const Job* job = find(warning.attempt.job);
    if (job == nullptr) return;
    log(*job, "warning: " + warning.text);
    job->audience.tell(warning);
  }

  void show(WorkerOutput output) {
    Job* job = find(output.attempt.job);
    const bool is_current = job != nullptr && output.attempt.number >= job->latest.attempt;
    if (!is_current) return answer(OutputShown{});
    holdings_->store.log_of(job->id()).append(output.text);
    job->audience.show(sender_as<caf::actor>(self_), std::move(output));
    note_missed_output(*job);
  }

  void note(const OutputShown& news) {
    if (Job* job = find(news.job)) job->audience.note_shown();
  }

  void note_missed_output(Job& job) const {
    if (job.audience.has_missed_rows() && !std::exchange(job.has_missed_output, true)) save(job);
  }

  void lose_client(const caf::actor_addr& client) {
    uploads_.abandon(client);
    for (Job& job : jobs_) job.audience.lose(client);
  }

  JobList list_jobs() const {
    JobList list;
    for (const Job& job : jobs_)
      list.jobs.push_back({job.submission.graph.name, job.submitted, job.latest, job.restarts});
    std::ranges::sort(list.jobs, {}, &JobOverview::submitted);
    return list;
  }

  void tick() {
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    for (Job& job : jobs_) {
      job.audience.tick();
      note_missed_output(job);
    }
  }

  bool save(const Job& job) const {
    return try_disk(job, [&] { holdings_->store.save(job); });
  }

  void tidy(const Job& job) const {
    if (job.claimed) try_disk(job, [&] { tidy_state(job.submission, job.latest.status); });
  }

  void prune() {
    std::set<std::string> in_use;
    std::size_t ended = std::ranges::count_if(jobs_, &Job::has_ended);
    jobs_.remove_if([&](const Job& job) {
      if (!job.has_ended()) in_use.insert(job.submission.launch.executable.hash);
      if (!job.has_ended() || ended <= most_ended_jobs) return false;
      --ended;
      return try_disk(job, [&] { holdings_->store.remove(job.id()); });
    });
    holdings_->executables.prune(in_use);
  }

  bool try_disk(const Job& job, const std::function<void()>& use_disk) const {
    try {
      use_disk();
      return true;
    } catch (const std::exception& error) {
      log(job, std::string("warning: ") + error.what());
      return false;
    }
  }

  void log(const Job& job, const std::string& text) const {
    host_.log(fmt::format("job {} ({}): {}", to_string(job.id()), job.submission.graph.name, text));
    holdings_->store.log_of(job.id()).append(log_line(text));
  }

  Job* find(JobId id) {
    const auto found = std::ranges::find(jobs_, id, &Job::id);
    return found == jobs_.end() ? nullptr : &*found;
  }

  ClientActor watched_sender() {
    const auto client = sender_as<ClientActor>(self_);
    self_->monitor(client);
    return client;
  }

  template <class Message>
  void answer(Message message) {
    answer_sender(self_, std::move(message));
  }

  Interface::pointer self_;
  Host host_;
  JobManagerActor job_manager_;
  std::shared_ptr<Holdings> holdings_;
  Uploads uploads_;
  /// Those that have ended are in the order of their ends.
  std::list<Job> jobs_;
};

}  // namespace

DispatcherActor spawn_dispatcher(caf::actor_system& system, const Host& host, const JobManagerActor& job_manager,
                                 const std::filesystem::path& state_dir) {
  auto holdings = std::make_shared<Holdings>(JobStore(state_dir / "jobs"), ExecutableCache(state_dir / "executables"));
  return system.spawn<PlainActor<Dispatcher>, caf::detached>(host, job_manager, std::move(holdings));
}

}  // namespace flow
