#include "actors/web/page_data.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "actors/web/job_figures.hpp"
#include "actors/web/json.hpp"
#include "libflow/diagnosis/diagnosis.hpp"
#include "libflow/report/job_words.hpp"

namespace flow {
namespace {

using boost::json::array;
using boost::json::object;
using boost::json::value;

value time_or_null(Timestamp time) { return time == Timestamp::min() ? value() : value(time.millis()); }

value span_or_null(std::optional<Duration> span) { return span ? value(span->count()) : value(); }

/// JSON has no infinity, and no NaN.
value number_or_null(double number) { return std::isfinite(number) ? value(number) : value(); }

value split_data(const SplitMetrics& split) {
  return {{"name", split.name},
          {"records", split.records},
          {"watermark", time_or_null(split.watermark)},
          {"highest", time_or_null(split.highest_time)},
          {"silentFor", split.silent_for.count()},
          {"idle", split.idle},
          {"paused", split.paused}};
}

/// Null unless the vertex reads input or assigns timestamps.
value input_data(const VertexDetails& vertex) {
  const InputMetrics* settings = nullptr;
  array splits;
  for (const SubtaskDetails& subtask : vertex.subtasks) {
    if (!subtask.metrics.input) continue;
    settings = &*subtask.metrics.input;
    std::ranges::transform(settings->splits, std::back_inserter(splits), split_data);
  }
  if (settings == nullptr) return nullptr;
  if (vertex.between_splits) splits.push_back(split_data(*vertex.between_splits));
  const auto range_data = [](const DisorderRange& range) {
    return object{{"from", range.from.count()}, {"upTo", range.up_to.count()}, {"records", range.records}};
  };
  return {{"hasWatermarks", settings->has_watermarks},
          {"delay", span_or_null(settings->delay)},
          {"splits", std::move(splits)},
          {"disorder", array_of(disorder_of(vertex.subtasks), range_data)}};
}

object activity_data(const Counters& counters, const Rates& rates, Timestamp watermark) {
  return {{"recordsIn", counters.records_in},
          {"recordsOut", counters.records_out},
          {"late", counters.late},
          {"rejected", counters.rejected},
          {"rateIn", rates.in},
          {"rateOut", rates.out},
          {"busy", rates.busy},
          {"backpressured", rates.backpressured},
          {"watermark", time_or_null(watermark)}};
}

value subtask_data(const SubtaskDetails& subtask) {
  const TaskMetrics& metrics = subtask.metrics;
  object fields = activity_data(metrics.counters, subtask.rates, metrics.watermark);
  fields["taskManager"] = subtask.task_manager;
  fields["idle"] = metrics.idle;
  fields["openWindows"] = metrics.open_windows;
  fields["stateBytes"] = metrics.state_bytes;
  fields["userMetrics"] = array_of(metrics.user_metrics, [](const UserMetric& metric) {
    return object{{"name", metric.name}, {"value", number_or_null(metric.value)}};
  });
  return fields;
}

array vertices_data(const JobDetails& job) {
  constexpr std::array kinds = {"source", "operator", "sink"};
  array vertices;
  for (const VertexDetails& vertex : job.vertices) {
    const JobVertex& planned = job.graph.vertices.at(vertices.size());
    object fields = activity_data(vertex.totals, rates_of(vertex), vertex.watermark);
    fields["name"] = planned.name;
    fields["kind"] = kinds.at(static_cast<std::size_t>(planned.kind));
    fields["parallelism"] = planned.parallelism;
    fields["subtasks"] = array_of(vertex.subtasks, subtask_data);
    fields["input"] = input_data(vertex);
    vertices.emplace_back(std::move(fields));
  }
  return vertices;
}

value edge_data(const JobEdge& edge) {
  return {{"from", index_of(edge.from)},
          {"to", index_of(edge.to)},
          {"shuffles", edge.distribution == Distribution::all_to_all},
          {"isSideOutput", edge.port != 0}};
}

value checkpoint_data(const CheckpointDetails& checkpoint) {
  constexpr std::array statuses = {"IN PROGRESS", "COMPLETED", "FAILED"};
  return {{"id", static_cast<std::uint64_t>(checkpoint.id)},
          {"status", statuses.at(static_cast<std::size_t>(checkpoint.status))},
          {"isSavepoint", checkpoint.is_savepoint},
          {"triggered", checkpoint.triggered.millis()},
          {"duration", checkpoint.duration.count()},
          {"bytes", checkpoint.bytes},
          {"acknowledged", checkpoint.acknowledged},
          {"subtasks", checkpoint.subtasks},
          {"folder", checkpoint.folder},
          {"failure", checkpoint.failure}};
}

value checkpoints_data(const CheckpointHistory& history) {
  return {{"interval", history.interval.count()},
          {"completed", history.completed},
          {"failed", history.failed},
          {"latest", value_or_null(history.latest_completed, checkpoint_data)},
          {"latestSavepoint", value_or_null(history.latest_savepoint, checkpoint_data)},
          {"recent", array_of(history.recent, checkpoint_data)}};
}

value moment_data(const Moment& moment) {
  return {{"time", moment.time.millis()},
          {"read", moment.read},
          {"written", moment.written},
          {"late", moment.late},
          {"lag", span_or_null(moment.lag)}};
}

value finding_data(const Finding& finding) {
  return {{"isWarning", finding.severity == Severity::warning},
          {"vertex", index_of(finding.vertex)},
          {"cause", finding.cause},
          {"remedy", finding.remedy}};
}

value failure_data(const FailureDetails& failure) {
  return {{"time", failure.time.millis()}, {"message", failure.message}};
}

/// A browser may not know the name, and then goes by the offset.
value zone_data(const JobDetails& job) {
  const TimeZone zone = zone_of(job.graph);
  return {{"name", zone.name()}, {"offset", Duration(zone.offset_at(job.now)).count()}};
}

object summary_data(const KnownJob& job) {
  const JobDetails& details = job.details;
  return {{"id", to_string(details.job)},
          {"name", job.overview.name},
          {"status", to_string(details.status)},
          {"hasEnded", is_terminal(details.status)},
          {"isDetailed", job.is_detailed},
          {"zone", zone_data(details)},
          {"started", details.started.millis()},
          {"now", details.now.millis()},
          {"parallelism", details.graph.parallelism},
          {"restarts", details.restarts},
          {"latest", details.history.empty() ? value() : moment_data(details.history.back())},
          {"findings", array_of(details.findings, finding_data)}};
}

value task_manager_data(const TaskManagerOverview& task_manager) {
  const Resources& has = task_manager.resources;
  return {{"id", task_manager.address}, {"slots", has.slots},         {"freeSlots", task_manager.free_slots},
          {"cores", has.cores},         {"memory", has.memory_bytes}, {"disk", has.disk_bytes}};
}

}  // namespace

value overview_data(std::span<const KnownJob> jobs, std::span<const TaskManagerOverview> task_managers, bool is_local) {
  return {{"isLocal", is_local},
          {"jobs", array_of(jobs, summary_data)},
          {"taskManagers", array_of(task_managers, task_manager_data)}};
}

value job_data(const KnownJob& job, bool is_local) {
  const JobDetails& details = job.details;
  const JobStatusChanged& latest = job.overview.latest;
  object fields = summary_data(job);
  fields["isLocal"] = is_local;
  fields["savepoint"] = latest.savepoint;
  fields["fatalFailure"] = latest.status == JobStatus::failed && latest.failure ? latest.failure->message : "";
  fields["vertices"] = vertices_data(details);
  fields["edges"] = array_of(details.graph.edges, edge_data);
  fields["checkpoints"] = checkpoints_data(details.checkpoints);
  fields["failures"] = array_of(details.failures, failure_data);
  fields["history"] = array_of(details.history, moment_data);
  return fields;
}

}  // namespace flow
