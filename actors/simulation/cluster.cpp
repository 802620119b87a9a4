#include "actors/simulation/cluster.hpp"

#include "actors/job_manager/job_manager.hpp"
#include "actors/task_manager/task_manager.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;

/// 2100-01-01, so that no record seems to come from the future.
constexpr Timestamp virtual_date = Timestamp::from_seconds(4'102'444'800);
/// How long a connection to a machine without power may take to time out. Heartbeats may notice first.
constexpr auto longest_silence = 15s;

class SimulatedNetwork final : public Network {
 public:
  explicit SimulatedNetwork(Scheduler& scheduler) : scheduler_(scheduler) {}

  void publish(const Endpoint& endpoint, caf::strong_actor_ptr actor) override {
    directory_.publish(endpoint, std::move(actor));
  }
  void withdraw(const Endpoint& endpoint) override { directory_.withdraw(endpoint); }

 private:
  caf::strong_actor_ptr look_up(const Endpoint& endpoint) override {
    auto actor = directory_.find<caf::strong_actor_ptr>(endpoint);
    if (actor) scheduler_.renew_handle(actor->id());
    return actor;
  }

  Scheduler& scheduler_;
  InProcessNetwork directory_;
};

}  // namespace

Cluster::Cluster(const Setup& setup, Dice& dice, FileSystem& real_files, Hooks hooks)
    : setup_(setup),
      dice_(dice),
      hooks_(std::move(hooks)),
      scheduler_(dice, setup.costs, {.on_arrival = hooks_.on_message}) {
  for (const flow::Node& node : setup.programs.front()->nodes) {
    if (node.committed_rows && node.sink->folder) disk_.add_output(*node.sink->folder);
  }
  const auto network = std::make_shared<SimulatedNetwork>(scheduler_);
  for (NodeId node = 0; node <= user_node(); ++node) {
    auto files = std::make_unique<Mount>(disk_, real_files, node, std::bind_front(&Cluster::disk_works, this, node));
    Host host{{*this, dice_, *files, unread_output_}, network, false};
    nodes_.push_back({std::move(files), std::move(host)});
  }
  for (NodeId node = 0; node < user_node(); ++node) boot(node);
}

Timestamp Cluster::now() const { return virtual_date + std::chrono::floor<Duration>(elapsed()); }

void Cluster::boot(NodeId node) {
  scheduler_.act_on(node, [&] {
    if (node == job_manager_node) {
      nodes_[node].manager = spawn_job_manager(scheduler_.system(), host(node), job_manager_address).id();
      return;
    }
    Programs programs;
    for (const auto& program : setup_.programs) programs.emplace(program->graph.program, program);
    TaskManagerConfig config{name_of(node),
                             job_manager_address,
                             {.slots = setup_.slots[node - 1]},
                             in_process_launcher(host(node), std::move(programs))};
    nodes_[node].manager = spawn_task_manager(scheduler_.system(), host(node), std::move(config)).id();
  });
}

bool Cluster::suffer(const Incident& incident) {
  const auto [at, mishap, node, peer, lasts] = incident;
  switch (mishap) {
    case Mishap::process_crash: return crash(node, false, lasts);
    case Mishap::machine_crash: return crash(node, true, lasts);
    case Mishap::worker_crash: return crash_worker(node);
    case Mishap::power_cut: return cut_power(lasts);
    case Mishap::stalled_subtask: return stall_a_subtask(node, lasts);
    case Mishap::savepoint: return hooks_.on_savepoint(lasts);
    case Mishap::partition: scheduler_.partition(node, peer, lasts); break;
    case Mishap::delay: scheduler_.slow_down(node, peer, lasts); break;
    case Mishap::broken_connection: scheduler_.break_connection(node, peer); break;
    case Mishap::frozen_node: freeze(node, lasts); break;
    case Mishap::disk_error: nodes_[node].disk_fails_until = elapsed() + lasts; break;
  }
  return nodes_[node].manager.has_value();
}

bool Cluster::crash(NodeId node, bool loses_power, Time downtime) {
  if (!std::exchange(nodes_[node].manager, std::nullopt)) return false;
  scheduler_.lose_in_flight_from(node, loses_power);
  kill(scheduler_.actors_on(node), loses_power ? dice_.scale(100ms, longest_silence) : 0s);
  if (loses_power && disk_.lose_unsynced_bytes(node, dice_)) ++lossy_crashes_;
  scheduler_.after(downtime, [this, node] { boot(node); });
  return true;
}

bool Cluster::cut_power(Time downtime) {
  kill(scheduler_.actors_on(user_node()), 0s);
  scheduler_.lose_in_flight_from(user_node(), true);
  for (NodeId node = 0; node < user_node(); ++node) crash(node, true, downtime);
  killing_ = true;
  hooks_.on_power_cut(downtime);
  killing_ = false;
  if (lose_unsynced_writes()) ++lossy_crashes_;
  return true;
}

bool Cluster::lose_unsynced_writes() {
  bool lost = disk_.lose_unsynced_names(dice_);
  for (NodeId node = 0; node <= user_node(); ++node) lost |= disk_.lose_unsynced_bytes(node, dice_);
  return lost;
}

bool Cluster::crash_worker(NodeId node) {
  const std::vector<caf::actor_id> workers = workers_on(node);
  kill(workers, 0s);
  return !workers.empty();
}

bool Cluster::stall_a_subtask(NodeId node, Time span) {
  const std::vector<caf::actor_id> workers = workers_on(node);
  if (!workers.empty()) scheduler_.stall(dice_.pick(workers), span);
  return !workers.empty();
}

void Cluster::freeze(NodeId node, Time span) {
  for (const caf::actor_id actor : scheduler_.actors_on(node)) scheduler_.stall(actor, span);
}

void Cluster::pause(Time span) {
  for (NodeId node = 0; node <= user_node(); ++node) freeze(node, span);
}

void Cluster::kill(const std::vector<caf::actor_id>& actors, Time silence) {
  killing_ = true;
  scheduler_.kill(actors, silence);
  killing_ = false;
}

std::vector<caf::actor_id> Cluster::workers_on(NodeId node) const {
  std::vector<caf::actor_id> actors = scheduler_.actors_on(node);
  std::erase(actors, nodes_[node].manager);
  return actors;
}

bool Cluster::disk_works(NodeId node, DiskCall call, const std::string& path) {
  if (killing_) return false;
  if (node == user_node()) return true;
  hooks_.on_disk_call(call, path, node);
  return !scheduler_.interrupted() && nodes_[node].disk_fails_until <= elapsed();
}

}  // namespace flow
