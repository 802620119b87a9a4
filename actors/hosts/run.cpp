#include "libflow/api/run.hpp"

#include <future>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>

#include "actors/hosts/local_job.hpp"
#include "actors/hosts/machine.hpp"

namespace flow {
namespace {

/// Under CAF's defaults, work stealing and no limit on an actor's turn, busy sources starve every other actor, and
/// idle threads poll.
struct FairScheduler : caf::actor_system_config {
  FairScheduler() {
    set("scheduler.policy", caf::atom("sharing"));
    set("scheduler.max-threads", machine_resources().cores);
    set("scheduler.max-throughput", 16);
  }
};

class LocalSystem {
 public:
  LocalSystem() = default;
  LocalSystem(const LocalSystem&) = delete;
  LocalSystem& operator=(const LocalSystem&) = delete;

  // A dead actor's pending timer would hold up the shutdown until it is due.
  ~LocalSystem() {
    system_.await_all_actors_done();
    system_.clock().cancel_all();
  }

  caf::actor_system& get() { return system_; }

 private:
  FairScheduler config_;
  caf::actor_system system_{config_};
};

}  // namespace

Summary run(const Job& job, const Options& options, const Monitor& monitor) {
  std::promise<void> ended;
  LocalSystem system;
  const LocalJob local(system.get(), {real_environment(), std::make_shared<InProcessNetwork>()}, job, options, monitor,
                       [&ended] { ended.set_value(); });
  ended.get_future().wait();
  return local.log().outcome();
}

}  // namespace flow
