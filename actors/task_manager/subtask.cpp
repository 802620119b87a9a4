#include "actors/task_manager/subtask.hpp"

#include <caf/send.hpp>

#include "actors/background.hpp"
#include "actors/home_thread.hpp"
#include "actors/plain_actor.hpp"
#include "actors/task_manager/neighbors.hpp"
#include "actors/task_manager/watchdog.hpp"
#include "libflow/checkpoint/checkpoint_store.hpp"
#include "libflow/platform/memory.hpp"
#include "libflow/runtime/record_error.hpp"
#include "libflow/runtime/task.hpp"

namespace flow {
namespace {

/// A pending timer keeps its actor, and that actor's thread, from being freed.
constexpr Duration longest_timer = std::chrono::seconds(1);

class Subtask final : TaskLink {
 public:
  using Interface = SubtaskActor;

  Subtask(Interface::pointer self, Host host, SubtaskConfig config)
      : self_(self),
        host_(std::move(host)),
        config_(std::move(config)),
        id_(config_.submitted.task),
        neighbors_(self, config_.program),
        watch_(host_.watchdog, config_.submitted.graph[id_.vertex]) {}

  Interface::behavior_type start() {
    self_->set_down_handler([this](const caf::down_msg& down) { fail_if_cut_off(down); });
    load_state();
    return {
        [this](Records& records) { receive(std::move(records)); },
        [this](const EncodedRecords& records) { guarded([&] { receive(neighbors_.decode(records)); }); },
        [this](const Watermark& watermark) { receive(watermark); },
        [this](const Idle& idle) { receive(idle); },
        [this](const Active& active) { receive(active); },
        [this](const CheckpointBarrier& barrier) { receive(barrier); },
        [this](const EndOfInput& end) { receive(end); },
        [this](Credit& credit) { take_credit(std::move(credit)); },
        [this](const RemoteCredit& credit) { take_credit(neighbors_.redeem(credit)); },
        [this](const StartTask&) { run(); },
        [this](const DrainTask& order) { receive(order); },
        [this](const CancelTask&) { end(ExecutionState::canceled); },
        [this](const FailTask& order) { end(ExecutionState::failed, order.cause); },
        [this](const TriggerCheckpoint& order) { receive(order); },
        [this](const CheckpointComplete& news) { commit(news); },
        [this](const NextInputSplit& next) { receive(next); },
        [this](const PendingSplitsChanged& news) { receive(news); },
        [this](const RetireSplit& order) { receive(order.news); },
        [this](const GroupWatermark& news) { receive(news); },
        [this](const RequestMetrics&) { with_task([this] { task_->report_metrics(); }); },
        [this](StateLoaded& loaded) { open(std::move(loaded.restore)); },
        [this](const StorageFailed& failure) {
          end(ExecutionState::failed, failure.cause, {.origin = {}, .fault = failure.fault});
        },
        [this](Step) { step(); },
        [this](Wake wake) { receive(wake); },
    };
  }

 private:
  void load_state() {
    Restore restore = std::move(config_.submitted.restore);
    if (std::ranges::all_of(restore.states, &std::string::empty, &TaskState::keyed_file))
      return open(std::move(restore));
    const std::uint32_t parallelism = config_.submitted.graph[id_.vertex].parallelism;
    in_background(self_->system(), host_, self_->ctrl(), self_->ctrl(),
                  [restore, parallelism, subtask = id_.subtask, &files = host_.environment.files]() mutable {
                    load_keyed_state(files, restore, subtask, parallelism);
                    return caf::make_message(StateLoaded{std::move(restore)});
                  });
  }

  void open(Restore restore) {
    guarded([&] {
      config_.submitted.restore = std::move(restore);
      task_.emplace(config_.program, config_.submitted, host_.environment, static_cast<TaskLink&>(*this));
      config_.submitted.restore = {};
      set_state(ExecutionState::ready);
    });
  }

  void run() {
    if (state_ != ExecutionState::ready) return;
    with_task([this] {
      neighbors_.find(*host_.network, config_.submitted);
      set_state(ExecutionState::running);
      task_->start();
      schedule_step();
    });
  }

  void fail_if_cut_off(const caf::down_msg& down) {
    if (!down.reason || (task_ && task_->closed())) return;
    end(ExecutionState::failed, "it lost its neighbor at " + neighbors_.address_of(down.source),
        {.origin = {}, .fault = Fault::outage});
  }

  template <class Message>
  void receive(Message message) {
    with_task([&] { task_->receive(std::move(message)); });
    schedule_step();
  }

  void take_credit(Credit credit) {
    with_task([&] {
      task_->receive(std::move(credit));
      if (task_->backpressured()) schedule_step();
    });
  }

  /// The step waits behind the mail that has come, so it sees all of that at once.
  void schedule_step() {
    const bool started = state_ == ExecutionState::running || state_ == ExecutionState::drained;
    if (started && !std::exchange(step_scheduled_, true)) self_->send(self_, Step{});
  }

  void step() {
    step_scheduled_ = false;
    const Watchdog::Call call(watch_);
    with_task([this] {
      const bool busy = task_->step();
      if (task_->drained() && state_ == ExecutionState::running) set_state(ExecutionState::drained);
      if (busy) {
        schedule_step();
      } else if (const auto alarm = task_->alarm()) {
        wake_at(*alarm);
      }
    });
  }

  void wake_at(Timestamp alarm) {
    const Clock& clock = host_.environment.clock;
    const Duration delay = std::clamp(alarm - clock.now(), Duration(0), longest_timer);
    const auto now = self_->clock().now();
    const bool timer_comes_in_time = timer_ > now && timer_ < now + delay + Duration(1);
    if (timer_comes_in_time) return;
    timer_ = now + delay;
    self_->scheduled_send(self_, timer_, Wake{});
  }

  void commit(const CheckpointComplete& news) {
    with_task([&] {
      task_->commit(news.checkpoint);
      if (news.last) end(ExecutionState::finished);
    });
  }

  void set_state(ExecutionState state) {
    state_ = state;
    self_->send(config_.worker, UpdateTaskExecutionState{id_, state, task_->counters_to_report()});
  }

  void end(ExecutionState state, std::string cause = {}, Blame blame = {}) {
    if (is_terminal(state_)) return;
    state_ = state;
    const Counters counters = task_ ? task_->counters_to_report() : Counters();
    // Destroyed first: once the job has ended, its files must be closed and its folders free.
    task_.reset();
    self_->send(config_.worker, UpdateTaskExecutionState{id_, state, counters, std::move(cause), blame});
    self_->quit();
  }

  template <class Action>
  void with_task(Action action) {
    if (task_) guarded(action);
  }

  template <class Action>
  void guarded(Action action) {
    try {
      action();
    } catch (...) {
      const RecordError error = current_error();
      end(ExecutionState::failed, error.what(), error.blame());
    }
  }

  void send_downstream(ChannelEvent event) override { neighbors_.send_downstream(std::move(event)); }
  void send_upstream(Credit credit) override { neighbors_.send_upstream(std::move(credit)); }

  void report(TaskReport report) override {
    std::visit([this](auto& message) { self_->send(config_.task_manager, std::move(message)); }, report);
  }

  void acknowledge(AcknowledgeCheckpoint acknowledgement, const std::string& folder) override {
    check_that_it_can_travel(acknowledgement.state);
    if (folder.empty() || !acknowledgement.state.keyed)
      return self_->send(config_.task_manager, std::move(acknowledgement));
    in_background(self_->system(), host_, self_->ctrl(), caf::actor_cast<caf::strong_actor_ptr>(config_.task_manager),
                  [acknowledgement, folder, &files = host_.environment.files]() mutable {
                    store_keyed_state(files, folder, acknowledgement.task, acknowledgement.state);
                    // Subtasks move between threads, each of whose heaps would keep room for a whole snapshot.
                    if (acknowledgement.state.keyed_bytes >= 1 << 20) release_free_memory();
                    return caf::make_message(std::move(acknowledgement));
                  });
  }

  /// On a restore, the states of all the operator's subtasks come in one message.
  void check_that_it_can_travel(const TaskState& state) const {
    const std::size_t limit = max_message_bytes / 2 / config_.submitted.graph[id_.vertex].parallelism;
    if (host_.network->own_address().empty() || state.own.size() <= limit) return;
    throw Error("its state outside of keys is over the " + std::to_string(limit >> 10) +
                " KiB that a subtask may have on a cluster\n  If it holds output, shorten --checkpoint-interval.");
  }

  std::function<void()> waker() override {
    return [address = self_->address()] {
      if (const auto actor = caf::actor_cast<SubtaskActor>(address)) caf::anon_send(actor, Wake{});
    };
  }

  Interface::pointer self_;
  Host host_;
  SubtaskConfig config_;
  TaskId id_;
  ExecutionState state_ = ExecutionState::deploying;
  Neighbors neighbors_;
  Watchdog::Watch watch_;
  bool step_scheduled_ = false;
  caf::actor_clock::time_point timer_;
  std::optional<Task> task_;
};

/// The subtasks of one slot share a thread.
struct SlotActor final : PlainActor<Subtask>, HasHomeThread {
  SlotActor(caf::actor_config& actor, const Host& host, const SubtaskConfig& config) : PlainActor(actor, host, config) {
    home = config.submitted.task.subtask;
  }
};

}  // namespace

SubtaskActor spawn_subtask(caf::actor_system& system, const Host& host, const SubtaskConfig& config) {
  if (host.has_threads && config.submitted.graph[config.submitted.task.vertex].blocking) {
    return system.spawn<SlotActor, caf::detached>(host, config);
  }
  return system.spawn<SlotActor>(host, config);
}

}  // namespace flow
