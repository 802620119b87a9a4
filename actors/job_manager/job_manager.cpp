#include "actors/job_manager/job_manager.hpp"

#include <list>
#include <map>

#include <fmt/core.h>

#include "actors/job_manager/job_master.hpp"
#include "actors/job_manager/slot_pool.hpp"
#include "actors/plain_actor.hpp"

namespace flow {
namespace {

/// After its own start, the JobManager gives the TaskManagers this long to return before a job makes do with less.
constexpr int ticks_to_settle = 2;
constexpr const char* no_such_job = "no such job is running";

class JobManager {
 public:
  using Interface = JobManagerActor;

  JobManager(Interface::pointer self, Host host, Address address, int patience)
      : self_(self), host_(std::move(host)), address_(std::move(address)), patience_(patience) {
    host_.network->publish({address_}, self_->ctrl());
  }
  JobManager(const JobManager&) = delete;
  JobManager& operator=(const JobManager&) = delete;

  ~JobManager() {
    host_.network->withdraw({address_});
    for (const auto& [id, job] : jobs_) self_->send_exit(job.master, caf::exit_reason::user_shutdown);
  }

  Interface::behavior_type start() {
    self_->set_down_handler([this](const caf::down_msg& down) { lose_task_manager_that_was(down.source); });
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    return {
        [this](const RegisterTaskManager& request) { admit(request); },
        [this](const Heartbeat& heartbeat) { note(heartbeat); },
        [this](UpdateTaskExecutionState& update) { pass_on_or_refuse(update); },
        [this](SubmitJob& job) { submit(std::move(job)); },
        [this](CancelJob& request) { pass_on_or_refuse(request); },
        [this](RequestJobProgress& request) { pass_on(request.job, request); },
        [this](RequestJobDetails& request) { pass_on_or_recall(request); },
        [this](TriggerSavepoint& request) { pass_on_or_refuse(request); },
        [this](RescaleJob& request) { pass_on_if_it_fits(request); },
        [this](ListTaskManagers) { answer(list_task_managers()); },
        [this](SplitsDiscovered& splits) { pass_on(splits.task.attempt.job, splits); },
        [this](SplitEnded& news) { pass_on(news.task.attempt.job, news); },
        [this](RequestNextInputSplit& request) { pass_on(request.task.attempt.job, request); },
        [this](ReportWatermark& report) { pass_on(report.task.attempt.job, report); },
        [this](AcknowledgeCheckpoint& acknowledgement) { pass_on(acknowledgement.task.attempt.job, acknowledgement); },
        [this](ReportCounters& report) { pass_on(report.task.attempt.job, report); },
        [this](ReportMetrics& report) { pass_on(report.task.attempt.job, report); },
        [this](const JobWarning& warning) { tell_client(warning.attempt.job, warning); },
        [this](const RequestSlots& request) { queue(request); },
        [this](const JobStatusChanged& change) { note(change); },
        [this](JobDetails& last) { remember(std::move(last)); },
        [this](Tick) { tick(); },
    };
  }

 private:
  struct Registration {
    TaskManagerId id{};
    TaskManagerActor actor;
    Resources resources;
    int missed_heartbeats = 0;
  };

  struct Job {
    JobMasterActor master;
    ClientActor client;
    /// It has fewer slots than it asked for, and has not been told of more.
    bool is_short = false;
  };

  struct SlotRequest : RequestSlots {
    int ticks_waited = 0;
  };

  void admit(const RegisterTaskManager& request) {
    const auto actor = sender_as<TaskManagerActor>(self_);
    const auto known = task_managers_.find(request.address);
    if (known != task_managers_.end() && known->second.id != request.id)
      lose_task_manager(request.address, "it has started again");
    if (task_managers_.try_emplace(request.address, request.id, actor, request.resources).second) {
      self_->monitor(actor);
      slots_.add(request.address, request.resources.slots);
      host_.log(fmt::format("TaskManager {} has registered, with {} slots", request.address, request.resources.slots));
    }
    self_->send(actor, AcknowledgeRegistration{request.id, patience_});
    grant_slots();
  }

  void note(const Heartbeat& heartbeat) {
    const auto known = task_managers_.find(heartbeat.address);
    if (known == task_managers_.end() || known->second.id != heartbeat.id)
      return answer(RegistrationLost{heartbeat.id});
    known->second.missed_heartbeats = 0;
    answer(heartbeat);
  }

  TaskManagerList list_task_managers() const {
    TaskManagerList list;
    for (const auto& [address, registration] : task_managers_)
      list.task_managers.push_back({address, registration.resources, slots_.free_at(address)});
    return list;
  }

  void lose_task_manager_that_was(const caf::actor_addr& actor) {
    const auto known = std::ranges::find_if(task_managers_, [&](auto& entry) { return entry.second.actor == actor; });
    if (known != task_managers_.end()) lose_task_manager(Address(known->first), "its connection has ended");
  }

  void lose_task_manager(const Address& address, std::string_view why) {
    host_.log(fmt::format("TaskManager {} is lost: {}", address, why));
    self_->demonitor(task_managers_.at(address).actor.address());
    task_managers_.erase(address);
    for (const JobId job : slots_.remove(address)) self_->send(jobs_.at(job).master, TaskManagerLost{address});
  }

  void submit(SubmitJob job) {
    const JobId id = job.job;
    if (jobs_.contains(id)) return;
    jobs_[id] = {spawn_job_master(self_->system(), host_, self_, std::move(job)), sender_as<ClientActor>(self_)};
    tell_client(id, JobStatusChanged{id, JobStatus::created});
  }

  void queue(const RequestSlots& request) {
    if (!jobs_.contains(request.job)) return;
    std::erase_if(slot_requests_, [&](const SlotRequest& earlier) { return earlier.job == request.job; });
    // A job that restarts does not lose its slots to those that are waiting.
    slot_requests_.insert(slots_.held_by(request.job) > 0 ? slot_requests_.begin() : slot_requests_.end(), {request});
    slots_.release(request.job);
    jobs_.at(request.job).is_short = false;
    grant_slots();
  }

  void grant_slots() {
    std::erase_if(slot_requests_, [this](const SlotRequest& request) {
      const std::uint32_t least = ticks_ < ticks_to_settle ? request.count : request.least.value_or(request.count);
      auto slots = slots_.allocate(request.job, std::clamp(slots_.free(), least, request.count));
      if (!slots) return false;
      Job& job = jobs_.at(request.job);
      job.is_short = slots->size() < request.count;
      self_->send(job.master, SlotsGranted{std::move(*slots), request.serial});
      return true;
    });
  }

  void note(const JobStatusChanged& change) {
    tell_client(change.job, change);
    if (!is_terminal(change.status)) return;
    if (const auto job = jobs_.extract(change.job))
      self_->send_exit(job.mapped().master, caf::exit_reason::user_shutdown);
    std::erase_if(slot_requests_, [&](const SlotRequest& request) { return request.job == change.job; });
    slots_.release(change.job);
    grant_slots();
  }

  void remember(JobDetails last) {
    if (ended_.size() == most_ended_jobs) ended_.pop_front();
    ended_.push_back(std::move(last));
  }

  void tick() {
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    ticks_ = std::min(ticks_ + 1, ticks_to_settle);
    lose_silent_task_managers();
    grant_slots();
    for (SlotRequest& request : slot_requests_) keep_waiting(request);
    if (slot_requests_.empty() && slots_.free() > 0) offer_free_slots();
  }

  void lose_silent_task_managers() {
    std::vector<Address> silent;
    for (auto& [address, registration] : task_managers_) {
      if (++registration.missed_heartbeats > patience_) silent.push_back(address);
    }
    for (const Address& address : silent) lose_task_manager(address, "it has fallen silent");
  }

  void keep_waiting(SlotRequest& request) {
    const bool refused = ++request.ticks_waited == max_ticks_waiting_for_slots && !request.least;
    if (refused || request.ticks_waited == ticks_to_settle)
      self_->send(jobs_.at(request.job).master,
                  SlotsLacking{request.least.value_or(request.count), slots_.free(), refused});
  }

  /// To one job at a time, since each restarts to take them.
  void offer_free_slots() {
    const auto job = std::ranges::find_if(jobs_, [](const auto& entry) { return entry.second.is_short; });
    if (job == jobs_.end()) return;
    job->second.is_short = false;
    self_->send(job->second.master, SlotsAvailable{});
  }

  /// The JobMaster sees the message's own sender, and answers that. Returns false if there is no such job.
  template <class Message>
  bool pass_on(JobId id, Message& message) {
    const auto job = jobs_.find(id);
    if (job != jobs_.end()) self_->delegate(job->second.master, std::move(message));
    return job != jobs_.end();
  }

  void pass_on_or_refuse(UpdateTaskExecutionState& update) {
    if (!pass_on(update.task.attempt.job, update)) answer(TaskUpdateResult{update.task, false});
  }

  void pass_on_or_refuse(CancelJob& request) {
    if (!pass_on(request.job, request)) answer(CancellationFailure{request.job, no_such_job});
  }

  template <class Request>
  void pass_on_or_refuse(Request& request) {
    if (!pass_on(request.job, request)) answer(Refusal{no_such_job});
  }

  void pass_on_or_recall(RequestJobDetails& request) {
    const auto ended = std::ranges::find(ended_, request.job, &JobDetails::job);
    if (ended != ended_.end()) return answer(*ended);
    if (!pass_on(request.job, request))
      answer(Refusal{"the job has not run since the JobManager started\n  `flow logs` shows what became of it."});
  }

  void pass_on_if_it_fits(RescaleJob& request) {
    const std::uint32_t within_reach = slots_.held_by(request.job) + slots_.free();
    if (request.parallelism <= within_reach) return pass_on_or_refuse(request);
    answer(Refusal{fmt::format("the job would need {} slots, and can have {}\n  Add TaskManagers first.",
                               request.parallelism, within_reach)});
  }

  template <class Message>
  void answer(Message message) {
    answer_sender(self_, std::move(message));
  }

  template <class Message>
  void tell_client(JobId id, const Message& message) {
    if (const auto job = jobs_.find(id); job != jobs_.end()) self_->send(job->second.client, message);
  }

  Interface::pointer self_;
  Host host_;
  Address address_;
  int patience_;
  int ticks_ = 0;
  std::map<Address, Registration> task_managers_;
  SlotPool slots_;
  std::map<JobId, Job> jobs_;
  /// Oldest first, as are the next.
  std::list<JobDetails> ended_;
  std::list<SlotRequest> slot_requests_;
};

}  // namespace

JobManagerActor spawn_job_manager(caf::actor_system& system, const Host& host, const Address& address, int patience) {
  return system.spawn<PlainActor<JobManager>>(host, address, patience);
}

}  // namespace flow
