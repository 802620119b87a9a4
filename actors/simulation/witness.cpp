#include "actors/simulation/witness.hpp"

#include "messages/actor_interfaces.hpp"

namespace flow {
namespace {

template <class Message>
const Message* as(const caf::type_erased_tuple& content) {
  return content.match_elements<Message>() ? &content.get_as<Message>(0) : nullptr;
}

}  // namespace

std::optional<ProtocolStep> Witness::see(const caf::type_erased_tuple& message) {
  // Nearly all messages are of these types, and CAF would compare each one's name with every name below.
  const std::type_info* type = message.empty() ? nullptr : message.type(0).second;
  if (type == &typeid(Step) || type == &typeid(Records) || type == &typeid(Credit) || type == &typeid(Watermark) ||
      type == &typeid(EncodedRecords) || type == &typeid(RemoteCredit))
    return std::nullopt;
  if (message.match_elements<CheckpointBarrier>()) return steps::barrier;
  if (message.match_elements<TriggerCheckpoint>()) return steps::trigger;
  if (message.match_elements<AcknowledgeCheckpoint>()) return steps::acknowledge;
  if (const auto* news = as<CheckpointComplete>(message)) {
    note(*news);
    return steps::complete;
  }
  if (const auto* deployment = as<SubmitTask>(message)) {
    note(*deployment);
    return steps::deploy;
  }
  if (message.match_elements<StartTask>()) {
    restored_in_mid_input_ |= inheritance_.in_mid_input();
    return steps::start;
  }
  if (const auto* update = as<UpdateTaskExecutionState>(message)) note(*update);
  return std::nullopt;
}

std::optional<ProtocolStep> Witness::step_of(DiskCall call, const std::string& path) {
  if (call == DiskCall::outside) return steps::outside;
  if (call == DiskCall::read && !path.starts_with(simulated_root)) return std::nullopt;
  const bool state = path.contains("/checkpoints") || path.contains("/savepoints");
  return (state ? steps::of_state : steps::of_output).at(static_cast<std::size_t>(call));
}

void Witness::note(const SubmitTask& deployment) {
  const auto& [attempt, vertex, subtask] = deployment.task;
  const Restore& restore = deployment.restore;
  if (attempts_.insert(attempt).second) {
    const bool restores = restore.checkpoint != CheckpointId{};
    timeline_.add(
        fmt::format("attempt {} is deployed to {} slots, from {}", attempt.number, deployment.slots.size(),
                    restores ? fmt::format("checkpoint {}", std::to_underlying(restore.checkpoint)) : "the start"));
    restores_ += restores ? 1 : 0;
    graph_ = deployment.graph;
    inheritance_ = {};
    input_ended_ = false;
  }
  for (const TaskState& state : restore.states) {
    if (graph_[vertex].kind == VertexKind::source) {
      inheritance_.some_read |= state.counters.records_in > 0;
      inheritance_.some_unread |= !state.drained;
    }
    inheritance_.keyed |= !state.key_layout.empty();
    inheritance_.some_entries |= state.entries > 0;
  }
}

void Witness::note(const CheckpointComplete& news) {
  if (!completed_.insert(news.checkpoint).second) return;
  timeline_.add(
      fmt::format("checkpoint {} is complete{}", std::to_underlying(news.checkpoint), news.last ? ", the last" : ""));
}

void Witness::note(const UpdateTaskExecutionState& update) {
  const JobVertex& vertex = graph_[update.task.vertex];
  input_ended_ |=
      update.state == ExecutionState::drained && vertex.kind == VertexKind::source && update.counters.records_in > 0;
  if (update.state != ExecutionState::failed || !failed_.insert(update.task.attempt).second) return;
  timeline_.add(fmt::format("\"{}\" fails in attempt {}: {}", vertex.name, update.task.attempt.number, update.cause));
}

}  // namespace flow
