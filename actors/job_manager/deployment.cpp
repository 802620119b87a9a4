#include "actors/job_manager/deployment.hpp"

#include <algorithm>

#include <caf/make_message.hpp>

#include "messages/actor_interfaces.hpp"

namespace flow {

Deployment::Deployment(const JobGraph& graph, Attempt attempt, std::vector<Address> slots, Post post)
    : graph_(graph),
      slots_(std::move(slots)),
      post_(std::move(post)),
      tasks_(graph, attempt, slots_),
      splits_(graph),
      alignment_(graph) {}

template <class Order>
void Deployment::order(Order message) {
  const Address& task_manager = slots_[message.task.subtask];
  post_(task_manager, caf::make_message(std::move(message)));
}

void Deployment::submit(const std::function<void(SubmitTask&)>& complete) {
  for (const ExecutionVertex& vertex : tasks_.vertices()) {
    tasks_.transition(vertex.task, ExecutionState::deploying);
    SubmitTask request{vertex.task, graph_, slots_};
    complete(request);
    order(std::move(request));
  }
}

bool Deployment::apply(const UpdateTaskExecutionState& update) {
  tasks_.set_counters(update.task, update.counters);
  if (update.state == ExecutionState::finished && !committing_) return false;
  if (!tasks_.transition(update.task, update.state)) return false;
  if (!update.worker.empty() && !std::ranges::contains(workers_, update.worker)) workers_.push_back(update.worker);
  if (tasks_.all_are(ExecutionState::ready)) start();
  return true;
}

void Deployment::start() {
  started_ = true;
  for (const ExecutionVertex& vertex : tasks_.vertices()) order(StartTask{vertex.task, workers_});
}

bool Deployment::lose(const Address& task_manager) {
  bool had_tasks = false;
  for (const ExecutionVertex& vertex : tasks_.vertices()) {
    if (vertex.task_manager == task_manager) had_tasks |= tasks_.transition(vertex.task, ExecutionState::failed);
  }
  return had_tasks;
}

void Deployment::trigger(const CheckpointOrder& checkpoint) {
  for (const ExecutionVertex& vertex : tasks_.vertices()) {
    if (graph_[vertex.task.vertex].kind == VertexKind::source) order(TriggerCheckpoint{vertex.task, checkpoint});
  }
}

void Deployment::complete(CheckpointId checkpoint, bool last) {
  committing_ = last;
  for (const ExecutionVertex& vertex : tasks_.vertices()) order(CheckpointComplete{vertex.task, checkpoint, last});
}

void Deployment::drain() {
  for (const ExecutionVertex& vertex : tasks_.vertices()) {
    if (graph_[vertex.task.vertex].kind == VertexKind::source) order(DrainTask{vertex.task});
  }
}

void Deployment::cancel() {
  for (const ExecutionVertex& vertex : tasks_.vertices()) {
    if (tasks_.transition(vertex.task, ExecutionState::canceling)) order(CancelTask{vertex.task});
  }
}

void Deployment::request_metrics() {
  for (const ExecutionVertex& vertex : tasks_.vertices()) {
    if (started_ && !is_terminal(vertex.state)) order(RequestMetrics{vertex.task});
  }
}

void Deployment::serve(SplitsDiscovered discovered) {
  if (tasks_.find(discovered.task) != nullptr) notify_readers(splits_.add(std::move(discovered)));
}

void Deployment::serve(const RequestNextInputSplit& request) {
  if (tasks_.find(request.task) != nullptr) notify_readers(splits_.request(request.task));
}

void Deployment::serve(const SplitEnded& news) {
  if (tasks_.find(news.task) != nullptr) notify_readers(splits_.note(news));
}

void Deployment::serve(const ReportWatermark& report) {
  if (tasks_.find(report.task) == nullptr) return;
  for (const GroupWatermark& notice : alignment_.note(report)) order(notice);
}

void Deployment::notify_readers(SplitDispatcher::Notices notices) {
  for (auto& notice : notices) std::visit([this](auto& message) { order(std::move(message)); }, notice);
}

}  // namespace flow
