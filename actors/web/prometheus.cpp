#include "actors/web/prometheus.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "actors/web/exposition.hpp"
#include "actors/web/job_figures.hpp"
#include "libflow/formats/values/utf8.hpp"
#include "libflow/report/job_words.hpp"

namespace flow {
namespace {

using Seconds = std::chrono::duration<double>;

/// In seconds.
constexpr std::array disorder_bounds = {0.0,  0.001, 0.01, 0.05,  0.1,   0.25,  0.5,    1.0,     2.5,    5.0,
                                        10.0, 30.0,  60.0, 120.0, 300.0, 900.0, 3600.0, 21600.0, 86400.0};

/// Adds the samples that have one set of labels.
struct Series {
  Exposition& out;
  Labels labels;

  Series with(std::string_view name, std::string_view value) const { return {out, labels.with(name, value)}; }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void add(std::string_view name, Number value, std::string_view help) const {
    out.add(name, help, labels, static_cast<double>(value));
  }

  void add(std::string_view name, Seconds span, std::string_view help) const { add(name, span.count(), help); }

  void add(std::string_view name, Timestamp time, std::string_view help) const { add(name, time - Timestamp(), help); }
};

/// Prometheus drops a series that comes twice, yet the parts of one file may share a name.
class DistinctNames {
 public:
  std::string operator()(std::string_view name) {
    const std::string valid = formats::as_valid_utf8(name);
    std::string distinct = valid;
    while (!taken_.insert(distinct).second) distinct = fmt::format("{} #{}", valid, ++repeats_[valid] + 1);
    return distinct;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> repeats_;
};

void add_split(const Series& series, const SplitMetrics& split, Timestamp now) {
  series.add("flow_split_records_total", split.records, "Records read from the split.");
  series.add("flow_split_rejected_records_total", split.rejected, "Rows of the split that could not be read.");
  series.add("flow_split_idle", split.idle, "1 if the split holds no watermark back.");
  series.add("flow_split_paused", split.paused, "1 if the split waits for those that it is aligned with.");
  series.add("flow_split_silent_seconds", split.silent_for, "How long the split has had nothing to read.");
  series.add("flow_split_disorder_p99_seconds", split.disorder_p99, "The disorder of 99 in 100 of its records.");
  if (!is_real(split.watermark)) return;
  series.add("flow_split_watermark_seconds", split.watermark, "The split's watermark, since the Unix epoch.");
  series.add("flow_split_watermark_lag_seconds", now - split.watermark, "How far that is behind the clock.");
}

void add_disorder(const Series& series, const std::vector<DisorderRange>& ranges) {
  const auto add = [&](std::string_view part, const Labels& labels, double value) {
    series.out.add_to_histogram("flow_disorder_seconds", part,
                                "How far records lie behind the highest time before them in their split.", labels,
                                value);
  };
  std::array<double, disorder_bounds.size()> within{};
  double records = 0;
  double sum = 0;
  for (const DisorderRange& range : ranges) {
    const auto count = static_cast<double>(range.records);
    const double middle = (Seconds(range.from) + Seconds(range.up_to)).count() / 2;
    for (std::size_t bound = 0; bound < within.size(); ++bound)
      within[bound] += Seconds(range.from).count() <= disorder_bounds[bound] ? count : 0;
    records += count;
    sum += count * middle;
  }
  for (std::size_t bound = 0; bound < within.size(); ++bound)
    add("_bucket", series.labels.with("le", fmt::format("{}", disorder_bounds[bound])), within[bound]);
  add("_bucket", series.labels.with("le", "+Inf"), records);
  add("_sum", series.labels, sum);
  add("_count", series.labels, records);
}

void add_input(const Series& series, const SubtaskDetails& subtask, Timestamp now) {
  const InputMetrics& input = *subtask.metrics.input;
  DistinctNames distinct;
  for (const SplitMetrics& split : input.splits) add_split(series.with("split", distinct(split.name)), split, now);
  if (input.delay)
    series.add("flow_watermark_delay_seconds", *input.delay, "How far watermarks trail the highest time.");
  if (input.has_watermarks || !input.disorder.empty()) add_disorder(series, disorder_of({&subtask, 1}));
}

void add_user_metrics(const Series& series, const std::vector<UserMetric>& metrics) {
  DistinctNames distinct;
  for (const UserMetric& metric : metrics) {
    const Series named = series.with("name", distinct(metric.name));
    if (metric.is_counter) {
      named.add("flow_user_total", metric.value, "A counter of the job's own.");
    } else {
      named.add("flow_user_value", metric.value, "A gauge of the job's own.");
    }
  }
}

void add_subtask(const Series& series, const SubtaskDetails& subtask, Timestamp now) {
  const TaskMetrics& metrics = subtask.metrics;
  series.add("flow_records_in_total", metrics.counters.records_in, "Records that the subtask has taken.");
  series.add("flow_records_out_total", metrics.counters.records_out, "Records that it has sent on its main output.");
  series.add("flow_late_records_total", metrics.counters.late, "Records that came too late.");
  series.add("flow_rejected_records_total", metrics.counters.rejected, "Rows that could not be read.");
  series.add("flow_busy_seconds_total", metrics.busy, "Time spent at work.");
  series.add("flow_backpressured_seconds_total", metrics.backpressured, "Time spent waiting for the next operator.");
  series.add("flow_idle", metrics.idle, "1 if the subtask holds no watermark back.");
  series.add("flow_open_windows", metrics.open_windows, "Open windows, for each key by itself.");
  series.add("flow_state_bytes", metrics.state_bytes, "The size of the subtask's state in its last checkpoint.");
  if (is_real(metrics.watermark)) {
    series.add("flow_watermark_seconds", metrics.watermark, "The subtask's watermark, since the Unix epoch.");
    series.add("flow_watermark_lag_seconds", now - metrics.watermark, "How far the watermark is behind the clock.");
  }
  if (metrics.input) add_input(series, subtask, now);
  add_user_metrics(series, metrics.user_metrics);
}

void add_checkpoints(const Series& series, const CheckpointHistory& history) {
  series.add("flow_checkpoints_completed_total", history.completed, "Checkpoints that have completed.");
  series.add("flow_checkpoints_failed_total", history.failed, "Checkpoints that have failed.");
  if (!history.latest_completed) return;
  const CheckpointDetails& last = *history.latest_completed;
  series.add("flow_last_checkpoint_duration_seconds", last.duration, "How long the last completed checkpoint took.");
  series.add("flow_last_checkpoint_bytes", last.bytes, "The size of the last completed checkpoint.");
  series.add("flow_last_checkpoint_timestamp_seconds", last.triggered, "When the last completed checkpoint began.");
}

void add_job(const Series& series, const JobDetails& job) {
  series.with("status", to_string(job.status)).add("flow_job_status", 1, "1, with the job's status as a label.");
  if (is_terminal(job.status)) return;
  series.add("flow_job_restarts_total", job.restarts, "How often the job has restarted.");
  series.add("flow_job_warnings", std::ranges::count(job.findings, Severity::warning, &Finding::severity),
             "How many warnings flow doctor has for the job.");
  add_checkpoints(series, job.checkpoints);
  DistinctNames distinct;
  for (std::size_t index = 0; index < job.vertices.size(); ++index) {
    const VertexDetails& vertex = job.vertices[index];
    const Series of_vertex = series.with("operator", distinct(job.graph.vertices.at(index).name));
    if (const auto skew = skew_of(vertex))
      of_vertex.add("flow_watermark_skew_seconds", *skew, "From the lowest watermark of active splits to the highest.");
    for (std::size_t subtask = 0; subtask < vertex.subtasks.size(); ++subtask)
      add_subtask(of_vertex.with("subtask", std::to_string(subtask)), vertex.subtasks[subtask], job.now);
  }
}

}  // namespace

std::string prometheus_metrics(std::span<const KnownJob> jobs, std::span<const TaskManagerOverview> task_managers) {
  Exposition out;
  const Series all{out, {}};
  all.add("flow_task_managers", task_managers.size(), "TaskManagers that are registered.");
  for (const TaskManagerOverview& each : task_managers) {
    const Series series = all.with("task_manager", each.address);
    series.add("flow_slots", each.resources.slots, "The TaskManager's slots.");
    series.add("flow_free_slots", each.free_slots, "The TaskManager's slots that no job holds.");
  }
  // Not `job`, which Prometheus sets to the name of its own scrape.
  for (const KnownJob& job : jobs)
    add_job(all.with("job_id", to_string(job.details.job)).with("job_name", job.overview.name), job.details);
  return out.text();
}

}  // namespace flow
