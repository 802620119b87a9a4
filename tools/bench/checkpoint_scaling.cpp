// Prints the processor time that a JobManager spends on one checkpoint, for more and more subtasks. It runs in virtual
// time, against TaskManagers that agree to everything at once. Their time is counted too.

#include <chrono>
#include <iostream>

#include <caf/event_based_actor.hpp>
#include <caf/send.hpp>
#include <fmt/core.h>

#include "actors/hosts/virtual_system.hpp"
#include "actors/job_manager/job_manager.hpp"
#include "libflow/plan/scaling.hpp"

namespace flow {
namespace {

constexpr std::uint32_t operators = 5;
constexpr int checkpoints = 50;

caf::behavior agreeable(caf::event_based_actor* self, const JobManagerActor& manager, const Address& address) {
  self->set_default_handler([](caf::scheduled_actor*, caf::message_view&) { return caf::message(); });
  self->send(manager, RegisterTaskManager{{}, address, {}});
  return {
      [=](const SubmitTask& order) {
        self->send(manager, UpdateTaskExecutionState{order.task, ExecutionState::ready});
      },
      [=](TriggerCheckpoint order) {
        for (std::uint32_t vertex = 0; vertex < operators; ++vertex) {
          order.task.vertex = VertexId{vertex};
          self->send(manager, AcknowledgeCheckpoint{order.task, order.checkpoint.id});
        }
      },
  };
}

std::chrono::duration<double, std::micro> cost_of_a_checkpoint(std::uint32_t task_managers) {
  VirtualSystem virtual_system({}, 1, local_file_system(), std::cout);
  caf::actor_system& system = virtual_system.system();
  const JobManagerActor manager = spawn_job_manager(system, virtual_system.host(), "jobmanager");
  std::vector actors{caf::actor_cast<caf::actor>(manager)};
  for (std::uint32_t index = 0; index < task_managers; ++index) {
    const Address address = std::to_string(index);
    actors.push_back(system.spawn(agreeable, manager, address));
    virtual_system.host().network->publish({address}, caf::actor_cast<caf::strong_actor_ptr>(actors.back()));
  }
  JobGraph graph;
  for (std::uint32_t vertex = 0; vertex < operators; ++vertex) {
    const VertexKind kind = vertex == 0 ? VertexKind::source : VertexKind::transformation;
    graph.vertices.push_back({.name = std::to_string(vertex), .kind = kind, .scales = true});
  }
  caf::anon_send(manager, SubmitJob{{}, at_parallelism(graph, task_managers), {.interval = Duration(1)}});
  virtual_system.settle();

  const auto start = std::chrono::steady_clock::now();
  virtual_system.advance(Duration(checkpoints));
  const auto time = std::chrono::steady_clock::now() - start;
  for (const caf::actor& actor : actors) caf::anon_send_exit(actor, caf::exit_reason::user_shutdown);
  return time / checkpoints;
}

}  // namespace
}  // namespace flow

int main() {
  for (const std::uint32_t task_managers : {25, 50, 100, 200, 400}) {
    const double micros = flow::cost_of_a_checkpoint(task_managers).count();
    const std::uint32_t subtasks = task_managers * flow::operators;
    fmt::print("{:4} TaskManagers, {:4} subtasks: {:6.0f} us, {:.2f} us a subtask\n", task_managers, subtasks, micros,
               micros / subtasks);
  }
}
