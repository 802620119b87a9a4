#include "actors/job_manager/job_recorder.hpp"

#include <algorithm>
#include <utility>

#include "libflow/diagnosis/diagnosis.hpp"

namespace flow {
namespace {

constexpr std::size_t most_failures = 20;
constexpr std::size_t most_moments = 600;
/// A subtask that takes longer is deep in one call: it is busy, and passes nothing on.
constexpr Duration longest_answer = 3 * metrics_interval;

template <class T>
void keep_last(std::size_t most, std::vector<T>& items, T item) {
  if (items.size() == most) items.erase(items.begin());
  items.push_back(std::move(item));
}

/// As a `WatermarkValve` would merge them.
Timestamp watermark_of(const std::vector<SubtaskDetails>& subtasks) {
  Timestamp lowest_active = Timestamp::max();
  std::optional<Timestamp> highest_idle;
  for (const SubtaskDetails& subtask : subtasks) {
    const Timestamp watermark = subtask.metrics.watermark;
    if (subtask.metrics.idle && watermark != Timestamp::max()) {
      highest_idle = std::max(watermark, highest_idle.value_or(watermark));
    } else {
      lowest_active = std::min(lowest_active, watermark);
    }
  }
  return lowest_active == Timestamp::max() ? highest_idle.value_or(lowest_active) : lowest_active;
}

/// Files go to any reader, so the one that has read the newest speaks for all.
std::optional<SplitMetrics> between_splits(const VertexDetails& vertex, const std::string& name, Timestamp now) {
  if (vertex.watermark == Timestamp::max()) return std::nullopt;
  SplitMetrics all;
  std::uint64_t records = 0;
  for (const SubtaskDetails& subtask : vertex.subtasks) {
    const std::optional<InputMetrics>& input = subtask.metrics.input;
    if (!input || !input->splits.empty()) return std::nullopt;
    if (!input->ended) continue;
    const SplitMetrics& part = *input->ended;
    if (std::pair(part.highest_time, part.still_for) >= std::pair(all.highest_time, all.still_for)) all = part;
    records += part.records;
  }
  all.name = name;
  all.records = records;
  all.watermark = vertex.watermark;
  all.silent_for = now - vertex.last_record;
  all.idle = std::ranges::all_of(vertex.subtasks, &TaskMetrics::idle, &SubtaskDetails::metrics);
  return all;
}

bool keeps_time(const VertexDetails& vertex) {
  return !vertex.subtasks.empty() && vertex.subtasks.front().metrics.input && vertex.watermark != Timestamp::min() &&
         vertex.watermark != Timestamp::max();
}

}  // namespace

JobRecorder::JobRecorder(JobId job, const JobGraph& graph, const Clock& clock)
    : clock_(clock),
      zone_(zone_of(graph)),
      details_{.job = job, .graph = graph, .started = clock.now(), .now = clock.now()},
      counted_before_(graph.vertices.size()),
      rates_(graph.vertices.size()) {
  details_.vertices.resize(graph.vertices.size());
}

void JobRecorder::set_status(JobStatus status) {
  if (status == JobStatus::restarting && details_.status != status) ++details_.restarts;
  details_.status = status;
}

void JobRecorder::add_failure(const std::string& message) {
  keep_last(most_failures, details_.failures, {clock_.now(), message});
}

void JobRecorder::begin_attempt(const JobGraph& graph, const ExecutionGraph& tasks,
                                std::vector<Counters> counted_before) {
  const Timestamp now = clock_.now();
  details_.graph = graph;
  details_.vertices.assign(graph.vertices.size(), {.watermark_moved = now, .last_record = now});
  counted_before_ = std::move(counted_before);
  rates_.assign(graph.vertices.size(), {});
  for (const ExecutionVertex& task : tasks.vertices()) {
    details_.vertices[index_of(task.task.vertex)].subtasks.push_back({.task_manager = task.task_manager, .heard = now});
    rates_[index_of(task.task.vertex)].emplace_back();
  }
}

void JobRecorder::look_at(const ExecutionGraph& tasks) {
  for (const ExecutionVertex& task : tasks.vertices()) {
    SubtaskDetails& subtask = details_.vertices[index_of(task.task.vertex)].subtasks[task.task.subtask];
    // None is asked for its metrics before all have started.
    if (std::exchange(subtask.state, task.state) < ExecutionState::running) subtask.heard = clock_.now();
    if (task.counters.serial > subtask.metrics.counters.serial) subtask.metrics.counters = task.counters;
    const Duration unheard = clock_.now() - subtask.heard;
    if (is_terminal(task.state)) {
      subtask.rates = {};
    } else if (task.state == ExecutionState::running && unheard > longest_answer) {
      subtask.rates = {.span = unheard, .busy = 1};
    }
  }
}

void JobRecorder::add(ReportMetrics report) {
  RateWindow& rates = rates_[index_of(report.task.vertex)][report.task.subtask];
  rates.add(report.metrics);
  SubtaskDetails& subtask = details_.vertices[index_of(report.task.vertex)].subtasks[report.task.subtask];
  subtask.metrics = std::move(report.metrics);
  subtask.rates = rates.overall();
  subtask.heard = clock_.now();
}

void JobRecorder::tick() {
  // The latest reports answer the last tick's requests.
  Moment moment{.time = clock_.now() - metrics_interval};
  for (std::uint32_t index = 0; index < details_.vertices.size(); ++index) {
    sum_up(VertexId{index});
    const VertexDetails& vertex = details_.vertices[index];
    const VertexKind kind = details_.graph.vertices[index].kind;
    for (std::size_t subtask = 0; subtask < vertex.subtasks.size(); ++subtask) {
      // One that has ended or is stuck has only old readings.
      if (vertex.subtasks[subtask].rates.in == 0) continue;
      const Rates rates = rates_[index][subtask].latest();
      if (kind == VertexKind::source) moment.read += rates.in;
      if (kind == VertexKind::sink) moment.written += rates.in;
      moment.late += rates.late;
    }
    if (keeps_time(vertex)) moment.lag = std::max(moment.lag, std::optional(moment.time - vertex.watermark));
  }
  keep_last(most_moments, details_.history, moment);
}

const JobDetails& JobRecorder::details(const CheckpointHistory& checkpoints) {
  details_.now = clock_.now();
  details_.checkpoints = checkpoints;
  for (std::uint32_t index = 0; index < details_.vertices.size(); ++index) sum_up(VertexId{index});
  details_.findings = diagnose(details_, zone_);
  return details_;
}

void JobRecorder::sum_up(VertexId id) {
  VertexDetails& vertex = details_.vertices[index_of(id)];
  if (vertex.subtasks.empty()) return;
  Counters totals = counted_before_[index_of(id)];
  for (const SubtaskDetails& subtask : vertex.subtasks) totals += subtask.metrics.counters;
  if (const std::uint64_t before = std::exchange(vertex.totals, totals).records_in; before != totals.records_in) {
    const Duration pause = clock_.now() - std::exchange(vertex.last_record, clock_.now());
    if (before > 0) vertex.longest_pause = std::max(vertex.longest_pause, pause);
  }
  const Timestamp watermark = watermark_of(vertex.subtasks);
  if (std::exchange(vertex.watermark, watermark) != watermark) vertex.watermark_moved = clock_.now();
  vertex.between_splits = between_splits(vertex, details_.graph[id].name, clock_.now());
}

}  // namespace flow
