#include "actors/job_manager/job_manager.hpp"

#include <list>
#include <map>

#include "actors/job_manager/job_master.hpp"
#include "actors/job_manager/slot_pool.hpp"
#include "actors/plain_actor.hpp"

namespace flow {
namespace {

class JobManager {
 public:
  using Interface = JobManagerActor;

  JobManager(Interface::pointer self, Host host, Address address)
      : self_(self), host_(std::move(host)), address_(std::move(address)) {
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
        [this](const Heartbeat& heartbeat) { answer(heartbeat); },
        [this](UpdateTaskExecutionState& update) { pass_on_or_refuse(update); },
        [this](SubmitJob& job) { submit(std::move(job)); },
        [this](CancelJob& request) { pass_on_or_refuse(request); },
        [this](RequestJobProgress& request) { pass_on(request.job, request); },
        [this](SplitsDiscovered& splits) { pass_on(splits.task.attempt.job, splits); },
        [this](SplitEnded& news) { pass_on(news.task.attempt.job, news); },
        [this](RequestNextInputSplit& request) { pass_on(request.task.attempt.job, request); },
        [this](ReportWatermark& report) { pass_on(report.task.attempt.job, report); },
        [this](AcknowledgeCheckpoint& acknowledgement) { pass_on(acknowledgement.task.attempt.job, acknowledgement); },
        [this](ReportCounters& report) { pass_on(report.task.attempt.job, report); },
        [this](const JobWarning& warning) { tell_client(warning.attempt.job, warning); },
        [this](const RequestSlots& request) { queue(request); },
        [this](const JobStatusChanged& change) { note(change); },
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
  };

  struct SlotRequest {
    JobId job{};
    std::uint32_t slots = 0;
    bool patient = false;
    int ticks_waited = 0;
  };

  void admit(const RegisterTaskManager& request) {
    const auto actor = sender_as<TaskManagerActor>(self_);
    const auto known = task_managers_.find(request.address);
    if (known != task_managers_.end() && known->second.id != request.id) lose_task_manager(request.address);
    if (task_managers_.try_emplace(request.address, request.id, actor, request.resources).second) {
      self_->monitor(actor);
      slots_.add(request.address, request.resources.slots);
    }
    self_->send(actor, AcknowledgeRegistration{request.id});
    grant_slots();
  }

  /// A TaskManager that was given up gets no answer, and so comes to register again.
  void answer(const Heartbeat& heartbeat) {
    const auto known = task_managers_.find(heartbeat.address);
    if (known == task_managers_.end() || known->second.id != heartbeat.id) return;
    known->second.missed_heartbeats = 0;
    self_->send(known->second.actor, heartbeat);
  }

  void lose_task_manager_that_was(const caf::actor_addr& actor) {
    const auto known = std::ranges::find_if(task_managers_, [&](auto& entry) { return entry.second.actor == actor; });
    if (known != task_managers_.end()) lose_task_manager(Address(known->first));
  }

  void lose_task_manager(const Address& address) {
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
    slots_.release(request.job);
    slot_requests_.push_back({request.job, request.count, request.patient});
    grant_slots();
  }

  void grant_slots() {
    std::erase_if(slot_requests_, [this](const SlotRequest& request) {
      auto slots = slots_.allocate(request.job, request.slots);
      if (slots) self_->send(jobs_.at(request.job).master, SlotsGranted{std::move(*slots)});
      return slots.has_value();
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

  void tick() {
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    std::vector<Address> silent;
    for (auto& [address, registration] : task_managers_) {
      if (++registration.missed_heartbeats > max_missed_heartbeats) silent.push_back(address);
    }
    for (const Address& address : silent) lose_task_manager(address);
    for (SlotRequest& request : slot_requests_) {
      if (!request.patient && ++request.ticks_waited == max_ticks_waiting_for_slots) {
        self_->send(jobs_.at(request.job).master, SlotsRefused{request.slots, slots_.free()});
      }
    }
  }

  /// The JobMaster sees the message's own sender, and answers that. Returns false if there is no such job.
  template <class Message>
  bool pass_on(JobId id, Message& message) {
    const auto job = jobs_.find(id);
    if (job != jobs_.end()) self_->delegate(job->second.master, std::move(message));
    return job != jobs_.end();
  }

  void pass_on_or_refuse(UpdateTaskExecutionState& update) {
    if (pass_on(update.task.attempt.job, update)) return;
    self_->send(sender_as<TaskManagerActor>(self_), TaskUpdateResult{update.task, false});
  }

  void pass_on_or_refuse(CancelJob& request) {
    if (pass_on(request.job, request)) return;
    self_->send(sender_as<ClientActor>(self_), CancellationFailure{request.job, "no such job is running"});
  }

  template <class Message>
  void tell_client(JobId id, const Message& message) {
    if (const auto job = jobs_.find(id); job != jobs_.end()) self_->send(job->second.client, message);
  }

  Interface::pointer self_;
  Host host_;
  Address address_;
  std::map<Address, Registration> task_managers_;
  SlotPool slots_;
  std::map<JobId, Job> jobs_;
  /// Oldest first.
  std::list<SlotRequest> slot_requests_;
};

}  // namespace

JobManagerActor spawn_job_manager(caf::actor_system& system, const Host& host, const Address& address) {
  return system.spawn<PlainActor<JobManager>>(host, address);
}

}  // namespace flow
