#include "libflow/api/run.hpp"

#include <future>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>

#include "actors/hosts/home_thread_scheduler.hpp"
#include "actors/hosts/local_job.hpp"
#include "actors/hosts/machine.hpp"

namespace flow {
namespace {

struct LocalConfig : caf::actor_system_config {
  LocalConfig() { use_home_thread_scheduler(*this, machine_resources().cores); }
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
  LocalConfig config_;
  caf::actor_system system_{config_};
};

}  // namespace

Summary run(const Job& job, const Options& options, const Monitor& monitor) {
  std::promise<void> ended;
  LocalSystem system;
  LocalJob local(system.get(), {real_environment(), std::make_shared<InProcessNetwork>()}, job, options, monitor,
                 [&ended] { ended.set_value(); });
  ended.get_future().wait();
  return local.conclude();
}

}  // namespace flow
