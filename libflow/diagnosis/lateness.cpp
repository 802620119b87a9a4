// Why totals are short.

#include "libflow/diagnosis/lateness.hpp"

#include <fmt/core.h>

#include "libflow/diagnosis/examination.hpp"
#include "libflow/report/time_words.hpp"
#include "libflow/time/disorder_histogram.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

/// While a job runs, a share means little before this many have been late.
constexpr std::uint64_t fewest_late = 5;

/// Nearly all records are late now, and the split's have been for a while.
bool explain_by_jump(Examination& examination, VertexId late_at, VertexId input, const SplitMetrics& split) {
  if (split.still_for < patience || split.latest_time >= split.watermark) return false;
  examination.add(
      {Ailment::jump, Severity::warning, input,
       fmt::format("records are late for {} because the time in {} jumped to {}, which is {} ahead of those that "
                   "come now",
                   examination.name(late_at), split.name, examination.time(split.highest_time),
                   roughly(split.highest_time - split.latest_time)),
       "If that time was wrong, set max_jump(...). If the producer is sending old data again, read it in a job of its "
       "own."});
  return true;
}

/// Adds what its inputs have measured, unless they show another cause than a short delay.
void explain(Examination& examination, Finding finding) {
  DisorderHistogram disorder;
  std::optional<Duration> delay;
  for (const VertexId input : examination.clocks_of(finding.vertex)) {
    for (const SubtaskDetails& subtask : examination[input].subtasks) {
      if (!subtask.metrics.input) continue;
      const InputMetrics& measured = *subtask.metrics.input;
      for (const SplitMetrics& split : measured.splits) {
        if (explain_by_jump(examination, finding.vertex, input, split)) return;
      }
      for (const DisorderBucket& bucket : measured.disorder) disorder.add(bucket.up_to, bucket.records);
      delay = std::max(delay, measured.delay);
    }
  }
  if (const Duration needed = disorder.quantile(0.999); delay && needed > *delay) {
    finding.cause +=
        fmt::format(": the delay is {}, and it takes {} to cover 99.9% of the disorder", to_string(*delay),
                    to_string(needed < patience ? needed : std::chrono::ceil<std::chrono::seconds>(needed)));
  }
  examination.add(std::move(finding));
}

}  // namespace

std::optional<Finding> late_records(const JobGraph& graph, VertexId vertex, const Counters& counted, bool finite) {
  if (counted.late * 100 <= counted.records_in) return std::nullopt;
  return Finding{Ailment::late_records, Severity::warning, vertex,
                 fmt::format("{:.1f}% of the records were late for \"{}\", and are missing from its results",
                             100.0 * static_cast<double>(counted.late) / static_cast<double>(counted.records_in),
                             graph[vertex].name),
                 finite ? "If the input is not sorted by time, run with --batch: nothing is then late. Or raise "
                          "out_of_order(...),\n  which in SQL is the INTERVAL of the WATERMARK."
                        : "Raise out_of_order(...) or allowed_lateness(...); in SQL, the INTERVAL of the WATERMARK."};
}

void examine_lateness(Examination& examination) {
  const bool finite = !examination.is_endless();
  for (const VertexId vertex : examination.vertices()) {
    // Of this attempt alone: an earlier run may have had another delay.
    Counters counted;
    for (const SubtaskDetails& subtask : examination[vertex].subtasks) counted += subtask.metrics.counters;
    if (counted.late < fewest_late && !is_terminal(examination.job.status)) continue;
    if (auto finding = late_records(examination.job.graph, vertex, counted, finite))
      explain(examination, *std::move(finding));
  }
}

}  // namespace flow
