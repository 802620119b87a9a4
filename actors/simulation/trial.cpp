#include "actors/simulation/trial.hpp"

#include "actors/simulation/nemesis.hpp"
#include "actors/simulation/user.hpp"
#include "libflow/simulation/stand_ins.hpp"

namespace flow {
namespace {

/// Far more than all timeouts and back-offs together, with which a job may start over after its last fault.
constexpr std::chrono::minutes patience{30};

class Trial {
 public:
  Trial(const Job& job, const Setup& setup, Dice& dice, FileSystem& real_files, SimulationReport& tally)
      : setup_(setup),
        tally_(tally),
        cluster_(setup, dice, real_files,
                 {std::bind_front(&Trial::on_message, this), std::bind_front(&Trial::on_disk_call, this),
                  [this](Cluster::Time downtime) { user_.start_over_after(downtime); },
                  [this](Cluster::Time downtime) { return user_.stop_for(downtime); }}),
        timeline_(cluster_),
        witness_(timeline_),
        nemesis_(cluster_, dice, witness_, timeline_, tally),
        user_(job, setup, cluster_, dice, timeline_) {}

  Outcome run(const Ordeal& ordeal) {
    timeline_.add(to_string(setup_));
    if (ordeal.random_faults) nemesis_.plan_random_faults(setup_);
    if (ordeal.pauses > Cluster::Time(0)) nemesis_.plan_pauses(setup_, ordeal.pauses);
    nemesis_.plan(ordeal.script);
    user_.submit();
    while (!user_.done() && cluster_.scheduler().advance(deadline())) {
    }
    timeline_.add(fmt::format("{} messages were handled", cluster_.scheduler().messages_handled()));
    count();
    // A job that has reported success must not need another sync.
    if (ordeal.random_faults) cluster_.lose_unsynced_writes();
    return {.failure = failure(),
            .output = committed_output(),
            .workload = {user_.records_read(), cluster_.elapsed()},
            .restarted = witness_.deployments() > 1,
            .timeline = timeline_.text()};
  }

 private:
  void on_message(const Scheduler::Content& message, NodeId from, NodeId to) {
    if (const auto step = witness_.see(message)) nemesis_.before(*step, to, from);
  }

  void on_disk_call(DiskCall call, const std::string& path, NodeId node) {
    if (const auto step = Witness::step_of(call, path)) nemesis_.before(*step, node, node);
  }

  Cluster::Time deadline() const { return nemesis_.calm_from() + patience + 100 * setup_.checkpoint_interval; }

  std::optional<std::string> failure() const {
    if (!user_.done()) return "the job hangs: it has not finished by " + in_seconds(deadline());
    if (user_.failure()) return "the job failed: " + *user_.failure();
    if (nemesis_.unplayed() > 0) return "the job finished before the end of the script";
    return std::nullopt;
  }

  CommittedOutput committed_output() const {
    return read_committed_output(*setup_.programs.front(), cluster_.host(cluster_.user_node()).environment.files);
  }

  void count() {
    ++tally_.seeds;
    tally_.checkpoints += witness_.checkpoints();
    tally_.restores += witness_.restores();
    tally_.seeds_restored_in_mid_input += witness_.restored_in_mid_input() ? 1 : 0;
    if (cluster_.lossy_crashes() > 0) tally_.faults["unsynced writes lost or torn"] += cluster_.lossy_crashes();
  }

  const Setup& setup_;
  SimulationReport& tally_;
  Cluster cluster_;
  Timeline timeline_;
  Witness witness_;
  Nemesis nemesis_;
  User user_;
};

}  // namespace

Outcome run_trial(const Job& job, const Setup& setup, const Ordeal& ordeal, Dice& dice, FileSystem& real_files,
                  SimulationReport& tally) {
  Setup own = setup;
  renew_models(own.programs);
  return Trial(job, own, dice, real_files, tally).run(ordeal);
}

}  // namespace flow
