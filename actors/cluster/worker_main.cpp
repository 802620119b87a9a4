#include "actors/cluster/worker_main.hpp"

#include <cstdio>
#include <fcntl.h>

#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>

#include "actors/cluster/cluster_node.hpp"
#include "actors/cluster/worker_brief.hpp"
#include "actors/hosts/machine.hpp"
#include "actors/storage/state_claim.hpp"
#include "actors/task_manager/watchdog.hpp"
#include "actors/task_manager/worker.hpp"
#include "libflow/plan/compile.hpp"
#include "libflow/plan/state_path.hpp"

namespace flow {
namespace {

Descriptor listen_within(const WorkerPlace& place) {
  for (std::uint16_t port = place.first_port;; ++port) {
    try {
      return listen_at({place.bound_host, port});
    } catch (const Error& error) {
      if (port >= place.last_port)
        throw Error(std::string(error.what()) + "\n  Each running job needs one of its TaskManager's --worker-ports.");
    }
  }
}

std::shared_ptr<const Program> compile_as_submitted(const Job& job, Options options, const SubmitTask& submitted) {
  require_shared_folders(submitted.task.attempt.job, submitted.launch);
  using std::filesystem::path;
  if (path(state_path(job, options)).filename() != path(submitted.launch.state_folder).filename()) {
    throw Error(
        "the graph that it builds differs from the client's in its arguments, inputs or outputs\n"
        "  Build the job from its arguments alone, not from the environment, the machine or chance.");
  }
  options.parallelism = submitted.graph.parallelism;
  return compile(job, options, submitted.graph.program);
}

void serve(const Job& job, const Options& options, Duration longest_call) {
  // The programs that the job starts are no workers.
  ::unsetenv(worker_variable);
  Descriptor link(worker_socket);
  ::fcntl(link.get(), F_SETFD, FD_CLOEXEC);
  const WorkerBrief brief = receive_brief(link);

  Watchdog watchdog(longest_call);
  ClusterNode node(brief.key, machine_resources().cores);
  node.host().watchdog = &watchdog;
  Descriptor listener = listen_within(brief.place);
  const Address address = to_string(HostAndPort{brief.place.advertised_host, own_end(listener).port});
  node.network().listen(std::move(listener), address);
  node.network().join(std::move(link), Side::dials, brief.task_manager);

  const auto task_manager = node.network().find<TaskManagerActor>({brief.task_manager});
  if (!task_manager) return;
  const WorkerActor worker =
      spawn_worker(node.system(), node.host(), {task_manager, std::bind_front(compile_as_submitted, job, options)});
  caf::send_as(worker, task_manager, WorkerStarted{{brief.job, brief.attempt}});
  caf::scoped_actor(node.system())->wait_for(worker);
}

}  // namespace

bool is_worker_process() { return std::getenv(worker_variable) != nullptr; }

void run_as_worker(const Job& job, const Options& options, Duration longest_call) {
  // A line that is still in a buffer when the worker crashes would be lost.
  std::fflush(stdout);
  std::setvbuf(stdout, nullptr, _IOLBF, 1 << 16);
  serve(job, options, longest_call);
  std::exit(0);
}

}  // namespace flow
