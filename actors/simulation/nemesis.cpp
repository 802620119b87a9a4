#include "actors/simulation/nemesis.hpp"

#include <array>

namespace flow {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_fault = 21s;

/// Aimed crashes come on top of these, so the rest come up more often here.
constexpr std::array mishaps{Mishap::process_crash,     Mishap::machine_crash,   Mishap::worker_crash,
                             Mishap::power_cut,         Mishap::partition,       Mishap::partition,
                             Mishap::broken_connection, Mishap::delay,           Mishap::broken_connection,
                             Mishap::frozen_node,       Mishap::stalled_subtask, Mishap::frozen_node,
                             Mishap::disk_error,        Mishap::disk_error};
constexpr std::array crashes{Mishap::process_crash, Mishap::machine_crash, Mishap::machine_crash, Mishap::worker_crash,
                             Mishap::power_cut};

}  // namespace

void Nemesis::plan_random_faults(const Setup& setup) {
  const auto strike_soon = [this, interval = setup.checkpoint_interval](NodeId, NodeId) {
    cluster_.scheduler().after(dice_.up_to(interval), [this] { strike_at_random(); });
  };
  for (int left = dice_.between(1, 4); left > 0; --left) {
    traps_.push_back({pick_progress(setup), steps::trigger, 0, strike_soon});
  }
  for (int left = dice_.between(1, 3); left > 0; --left) {
    const ProtocolStep step = dice_.one_in(3) ? dice_.pick(steps::of_messages)
                                              : dice_.pick(dice_.one_in(2) ? steps::of_state : steps::of_output);
    traps_.push_back(
        {pick_progress(setup), step, dice_.between(0, 4), std::bind_front(&Nemesis::crash_at, this, step)});
  }
  if (dice_.one_in(2)) {
    traps_.push_back({pick_progress(setup), steps::trigger, 0, [this, &setup](NodeId, NodeId) {
                        cluster_.scheduler().after(dice_.up_to(setup.checkpoint_interval),
                                                   [this] { strike_with(Mishap::savepoint); });
                      }});
  }
  // Only a sink with a model takes this step.
  traps_.push_back({pick_progress(setup), steps::outside, dice_.between(0, 15),
                    std::bind_front(&Nemesis::crash_at, this, steps::outside)});
  if (dice_.one_in(2)) {
    traps_.push_back({pick_progress(setup), dice_.pick(steps::of_messages), dice_.between(0, 4),
                      [this, &setup](NodeId, NodeId) { make_zombie(setup.checkpoint_interval); }});
  }
}

void Nemesis::plan(const std::vector<Incident>& script) {
  unplayed_ = script.size();
  for (const Incident& incident : script) {
    cluster_.scheduler().after(incident.at, [this, incident] {
      --unplayed_;
      strike(incident);
    });
  }
}

void Nemesis::plan_pauses(const Setup& setup, Cluster::Time longest) {
  const auto pause_soon = [this, longest, interval = setup.checkpoint_interval](NodeId, NodeId) {
    cluster_.scheduler().after(dice_.up_to(interval), [this, longest] {
      cluster_.pause(longest);
      calm_from_ = cluster_.elapsed() + longest;
    });
  };
  for (int left = dice_.between(0, 3); left > 0; --left) {
    traps_.push_back({pick_progress(setup), steps::trigger, 0, pause_soon});
  }
}

std::optional<std::uint64_t> Nemesis::pick_progress(const Setup& setup) {
  if (dice_.one_in(8)) return std::nullopt;
  if (dice_.one_in(8)) return 0;
  // Mostly early, since a job whose splits are read side by side ends sooner than its setup expects.
  return dice_.scale(1, setup.checkpoints - 1);
}

void Nemesis::before(ProtocolStep step, NodeId node, NodeId sender) {
  if (cluster_.scheduler().interrupted()) return;
  for (auto trap = traps_.begin(); trap != traps_.end(); ++trap) {
    const bool set =
        trap->after_checkpoints ? witness_.checkpoints() >= *trap->after_checkpoints : witness_.input_ended();
    if (!set || trap->step != step || trap->passes-- > 0) continue;
    const auto spring = std::move(trap->spring);
    traps_.erase(trap);
    return spring(node, sender);
  }
}

void Nemesis::crash_at(ProtocolStep step, NodeId node, NodeId sender) {
  const NodeId victim = dice_.one_in(3) ? sender : node;
  Incident incident = pick_incident(dice_.pick(crashes), victim);
  // The running actor must be among the dead if it is interrupted, and a manager outlives its workers.
  if (incident.mishap == Mishap::worker_crash && (victim != node || !cluster_.runs_a_worker(node))) {
    incident.mishap = Mishap::process_crash;
  }
  const auto crash = [this, step, incident] {
    timeline_.add(fmt::format("aimed at: {}", step));
    if (strike(incident)) ++tally_.aimed_crashes[std::string(step)];
    perhaps_strike_again(incident);
  };
  victim == node ? cluster_.scheduler().interrupt(crash) : cluster_.scheduler().after(0s, crash);
}

/// A TaskManager is out of reach until it has been given up, and comes back just when that can do most harm: while the
/// attempt that replaces its own is running.
void Nemesis::make_zombie(Cluster::Time checkpoint_interval) {
  Incident incident{.mishap = dice_.one_in(3) ? Mishap::partition : Mishap::frozen_node,
                    .node = dice_.between(1U, cluster_.task_managers()),
                    .lasts = longest_fault};
  if (!strike(incident)) return;
  const auto come_back = [this, incident, ends = cluster_.elapsed() + incident.lasts]() mutable {
    incident.lasts = 0s;
    if (cluster_.elapsed() < ends && cluster_.suffer(incident))
      timeline_.add(name_of(incident.node) + " is back early");
  };
  traps_.push_back({0, steps::deploy, 0, [this, come_back, checkpoint_interval](NodeId, NodeId) {
                      cluster_.scheduler().after(dice_.scale(checkpoint_interval / 64, 2 * checkpoint_interval),
                                                 come_back);
                    }});
}

Incident Nemesis::pick_incident(Mishap mishap, NodeId node) {
  const NodeId nodes = cluster_.task_managers() + 1;
  // A long one outlasts the heartbeats' patience.
  const Cluster::Time lasts = dice_.one_in(2) ? dice_.scale(1ms, 4s) : longest_fault - dice_.up_to(12s);
  return {.mishap = mishap, .node = node, .peer = (node + dice_.between(1U, nodes - 1)) % nodes, .lasts = lasts};
}

void Nemesis::strike_at_random() { strike_with(dice_.pick(mishaps)); }

void Nemesis::strike_with(Mishap mishap) {
  const bool needs_subtasks = mishap == Mishap::worker_crash || mishap == Mishap::stalled_subtask;
  const Incident incident = pick_incident(mishap, dice_.between(needs_subtasks ? 1U : 0U, cluster_.task_managers()));
  strike(incident);
  perhaps_strike_again(incident);
}

/// So that faults also fall into the recovery from others.
void Nemesis::perhaps_strike_again(const Incident& incident) {
  if (dice_.one_in(4)) cluster_.scheduler().after(dice_.up_to(incident.lasts + 2s), [this] { strike_at_random(); });
}

bool Nemesis::strike(const Incident& incident) {
  if (!cluster_.suffer(incident)) return false;
  timeline_.add("FAULT " + to_string(incident));
  ++tally_.faults[std::string(kind_of(incident))];
  calm_from_ = std::max(calm_from_, cluster_.elapsed() + incident.lasts);
  return true;
}

}  // namespace flow
