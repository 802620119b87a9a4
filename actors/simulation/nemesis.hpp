#pragma once

#include <cstdint>
#include <vector>

#include "actors/simulation/cluster.hpp"
#include "actors/simulation/timeline.hpp"
#include "actors/simulation/witness.hpp"

namespace flow {

/// Decides which faults happen to a cluster, and when. It goes by the job's progress and not by the clock, so that
/// they fall where there is something to lose.
class Nemesis {
 public:
  Nemesis(Cluster& cluster, Dice& dice, const Witness& witness, Timeline& timeline, SimulationReport& tally)
      : cluster_(cluster), dice_(dice), witness_(witness), timeline_(timeline), tally_(tally) {}

  void plan_random_faults(const Setup& setup);
  void plan(const std::vector<Incident>& script);
  /// No faults, but moments at which much time passes.
  void plan_pauses(const Setup& setup, Cluster::Time longest);

  /// An actor on `node` is about to take this step, perhaps for a message from `sender`.
  void before(ProtocolStep step, NodeId node, NodeId sender);
  /// When the last fault so far is over.
  Cluster::Time calm_from() const { return calm_from_; }
  /// The incidents of the script that have not been reached.
  std::size_t unplayed() const { return unplayed_; }

 private:
  /// Springs at a step, once the job has got far enough and the step has come by a few times.
  struct Trap {
    /// Empty for the end of the input.
    std::optional<std::uint64_t> after_checkpoints;
    ProtocolStep step;
    int passes = 0;
    std::function<void(NodeId node, NodeId sender)> spring;
  };

  std::optional<std::uint64_t> pick_progress(const Setup& setup);
  void crash_at(ProtocolStep step, NodeId node, NodeId sender);
  void make_zombie(Cluster::Time checkpoint_interval);
  Incident pick_incident(Mishap mishap, NodeId node);
  void strike_at_random();
  void strike_with(Mishap mishap);
  bool strike(const Incident& incident);
  void perhaps_strike_again(const Incident& incident);

  Cluster& cluster_;
  Dice& dice_;
  const Witness& witness_;
  Timeline& timeline_;
  SimulationReport& tally_;
  std::vector<Trap> traps_;
  Cluster::Time calm_from_{};
  std::size_t unplayed_ = 0;
};

}  // namespace flow
