#include "actors/web/rest_pages.hpp"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "actors/web/job_figures.hpp"
#include "actors/web/json.hpp"
#include "libflow/report/job_words.hpp"
#include "libflow/state/key_hash.hpp"

namespace flow::rest {
namespace {

using boost::json::array;
using boost::json::object;

constexpr std::array<std::string_view, 10> task_states = {"CREATED", "SCHEDULED",  "DEPLOYING", "INITIALIZING",
                                                          "RUNNING", "FINISHED",   "CANCELING", "CANCELED",
                                                          "FAILED",  "RECONCILING"};

std::string_view word_for(JobStatus status) {
  return to_string(status == JobStatus::stopped ? JobStatus::finished : status);
}

std::string_view word_for(ExecutionState state) {
  switch (state) {
    case ExecutionState::created: return "CREATED";
    case ExecutionState::deploying: return "DEPLOYING";
    case ExecutionState::ready: return "INITIALIZING";
    case ExecutionState::running:
    case ExecutionState::drained: return "RUNNING";
    case ExecutionState::canceling: return "CANCELING";
    case ExecutionState::finished: return "FINISHED";
    case ExecutionState::failed: return "FAILED";
    case ExecutionState::canceled: return "CANCELED";
  }
  return {};
}

/// That of the subtask which is furthest behind, unless one has failed.
ExecutionState state_of(const VertexDetails& vertex) {
  if (vertex.subtasks.empty()) return ExecutionState::created;
  if (std::ranges::contains(vertex.subtasks, ExecutionState::failed, &SubtaskDetails::state))
    return ExecutionState::failed;
  return std::ranges::min_element(vertex.subtasks, {}, &SubtaskDetails::state)->state;
}

/// How many of the items are in each state.
object count_states(const auto& items, auto state_of_item) {
  object counts;
  for (const std::string_view word : task_states)
    counts[word] = std::ranges::count(items, word, [&](const auto& item) { return word_for(state_of_item(item)); });
  return counts;
}

object task_counts(const VertexDetails& vertex) {
  return count_states(vertex.subtasks, std::mem_fn(&SubtaskDetails::state));
}

Json with_times(const KnownJob& job, object fields) {
  const JobDetails& details = job.details;
  fields["start-time"] = details.started.millis();
  fields["end-time"] = job.is_detailed && is_terminal(details.status) ? details.now.millis() : -1;
  fields["duration"] = job.is_detailed ? (details.now - details.started).count() : -1;
  return fields;
}

Json io_metrics(const Counters& counters, std::span<const SubtaskDetails> subtasks) {
  using std::chrono::duration_cast;
  std::chrono::nanoseconds age{};
  std::chrono::nanoseconds busy{};
  std::chrono::nanoseconds backpressured{};
  for (const SubtaskDetails& subtask : subtasks) {
    age += subtask.metrics.age;
    busy += subtask.metrics.busy;
    backpressured += subtask.metrics.backpressured;
  }
  return {{"read-records", counters.records_in},
          {"read-records-complete", true},
          {"write-records", counters.records_out},
          {"write-records-complete", true},
          {"accumulated-busy-time", duration_cast<Duration>(busy).count()},
          {"accumulated-backpressured-time", duration_cast<Duration>(backpressured).count()},
          {"accumulated-idle-time", std::max(duration_cast<Duration>(age - busy - backpressured), {}).count()}};
}

object vertex_identity(const JobGraph& graph, VertexId vertex) {
  return {{"id", id_of(vertex)},
          {"name", graph[vertex].name},
          {"parallelism", graph[vertex].parallelism},
          {"maxParallelism", max_parallelism}};
}

Json plan_of(const JobDetails& job) {
  array nodes;
  for (const JobVertex& vertex : job.graph.vertices) {
    const auto id = static_cast<VertexId>(nodes.size());
    object node{{"id", id_of(id)}, {"parallelism", vertex.parallelism}, {"description", vertex.name}};
    array inputs;
    for (const JobEdge& edge : job.graph.edges) {
      if (edge.to != id) continue;
      const char* spread = edge.forward ? "REBALANCE" : "HASH";
      inputs.push_back({{"num", inputs.size()},
                        {"id", id_of(edge.from)},
                        {"ship_strategy", edge.distribution == Distribution::pointwise ? "FORWARD" : spread},
                        {"exchange", "pipelined_bounded"}});
    }
    if (!inputs.empty()) node["inputs"] = std::move(inputs);
    nodes.emplace_back(std::move(node));
  }
  return {{"jid", to_string(job.job)}, {"name", job.graph.name}, {"type", "STREAMING"}, {"nodes", std::move(nodes)}};
}

/// Flink has two names for this field.
Json with_backpressure_level(double ratio, object fields) {
  const char* above_ok = ratio <= 0.5 ? "low" : "high";
  for (const char* name : {"backpressureLevel", "backpressure-level"}) fields[name] = ratio <= 0.1 ? "ok" : above_ok;
  return fields;
}

}  // namespace

std::string id_of(VertexId vertex) { return fmt::format("{:032x}", index_of(vertex)); }

Json config() {
  return {{"refresh-interval", Duration(metrics_interval).count()},
          {"timezone-name", "UTC"},
          {"timezone-offset", 0},
          {"flink-version", "flow " FLOW_VERSION},
          {"features", {{"web-submit", false}, {"web-cancel", true}, {"web-rescale", false}, {"web-history", false}}}};
}

Json overview(std::span<const JobOverview> jobs, std::span<const TaskManagerOverview> task_managers) {
  std::uint64_t slots = 0;
  std::uint64_t free_slots = 0;
  for (const TaskManagerOverview& each : task_managers) {
    slots += each.resources.slots;
    free_slots += each.free_slots;
  }
  const auto count = [&](JobStatus status) {
    return std::ranges::count(jobs, status, [](const JobOverview& job) { return job.latest.status; });
  };
  return {{"taskmanagers", task_managers.size()},
          {"slots-total", slots},
          {"slots-available", free_slots},
          {"jobs-running",
           std::ranges::count_if(jobs, [](const JobOverview& job) { return !is_terminal(job.latest.status); })},
          {"jobs-finished", count(JobStatus::finished) + count(JobStatus::stopped)},
          {"jobs-cancelled", count(JobStatus::canceled)},
          {"jobs-failed", count(JobStatus::failed)},
          {"flink-version", "flow " FLOW_VERSION}};
}

Json task_manager(const TaskManagerOverview& task_manager) {
  const Resources& has = task_manager.resources;
  return {{"id", task_manager.address},
          {"path", task_manager.address},
          {"slotsNumber", has.slots},
          {"freeSlots", task_manager.free_slots},
          {"hardware", {{"cpuCores", has.cores}, {"physicalMemory", has.memory_bytes}}}};
}

Json job_id_and_status(const JobOverview& job) {
  return {{"id", to_string(job.latest.job)}, {"status", word_for(job.latest.status)}};
}

Json job_summary(const KnownJob& job) {
  std::vector<ExecutionState> states;
  for (const VertexDetails& vertex : job.details.vertices)
    std::ranges::transform(vertex.subtasks, std::back_inserter(states), &SubtaskDetails::state);
  object tasks{{"total", states.size()}};
  for (const auto& count : count_states(states, std::identity()))
    tasks[boost::to_lower_copy(std::string(count.key()), std::locale::classic())] = count.value();
  return with_times(job, {{"jid", to_string(job.details.job)},
                          {"name", job.overview.name},
                          {"state", word_for(job.details.status)},
                          {"tasks", std::move(tasks)}});
}

Json job(const KnownJob& job) {
  const JobDetails& details = job.details;
  array vertices;
  for (const VertexDetails& vertex : details.vertices) {
    object fields = vertex_identity(details.graph, static_cast<VertexId>(vertices.size()));
    fields["status"] = word_for(state_of(vertex));
    fields["tasks"] = task_counts(vertex);
    fields["metrics"] = io_metrics(vertex.totals, vertex.subtasks);
    vertices.push_back(with_times(job, std::move(fields)));
  }
  return with_times(job, {{"jid", to_string(details.job)},
                          {"name", job.overview.name},
                          {"state", word_for(details.status)},
                          {"job-type", "STREAMING"},
                          {"isStoppable", false},
                          {"maxParallelism", max_parallelism},
                          {"now", details.now.millis()},
                          {"timestamps", object{{"CREATED", job.overview.submitted.millis()}}},
                          {"vertices", std::move(vertices)},
                          {"status-counts", count_states(details.vertices, state_of)},
                          {"plan", plan_of(details)}});
}

Json status(const KnownJob& job) { return object{{"status", word_for(job.details.status)}}; }

Json plan(const KnownJob& job) { return object{{"plan", plan_of(job.details)}}; }

Json vertex(const KnownJob& job, VertexId vertex) {
  array subtasks;
  for (const SubtaskDetails& subtask : job.details.vertices.at(index_of(vertex)).subtasks) {
    subtasks.push_back({{"subtask", subtasks.size()},
                        {"status", word_for(subtask.state)},
                        {"attempt", job.details.restarts},
                        {"endpoint", subtask.task_manager},
                        {"taskmanager-id", subtask.task_manager},
                        {"duration", std::chrono::duration_cast<Duration>(subtask.metrics.age).count()},
                        {"metrics", io_metrics(subtask.metrics.counters, {&subtask, 1})}});
  }
  object fields = vertex_identity(job.details.graph, vertex);
  fields["now"] = job.details.now.millis();
  fields["subtasks"] = std::move(subtasks);
  return fields;
}

Json watermarks(const KnownJob& job, VertexId vertex) {
  array metrics;
  for (const SubtaskDetails& subtask : job.details.vertices.at(index_of(vertex)).subtasks) {
    metrics.push_back({{"id", fmt::format("{}.currentInputWatermark", metrics.size())},
                       {"value", std::to_string(subtask.metrics.watermark.millis())}});
  }
  return metrics;
}

Json backpressure(const KnownJob& job, VertexId vertex) {
  const VertexDetails& details = job.details.vertices.at(index_of(vertex));
  array subtasks;
  for (const SubtaskDetails& subtask : details.subtasks) {
    const Rates& rates = subtask.rates;
    subtasks.push_back(with_backpressure_level(rates.backpressured,
                                               {{"subtask", subtasks.size()},
                                                {"ratio", rates.backpressured},
                                                {"busyRatio", rates.busy},
                                                {"idleRatio", std::max(1 - rates.busy - rates.backpressured, 0.0)}}));
  }
  return with_backpressure_level(
      rates_of(details).backpressured,
      {{"status", "ok"}, {"end-timestamp", job.details.now.millis()}, {"subtasks", std::move(subtasks)}});
}

}  // namespace flow::rest
