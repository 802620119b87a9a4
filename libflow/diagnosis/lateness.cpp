// Why totals are short.

#include "libflow/diagnosis/lateness.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "libflow/diagnosis/examination.hpp"
#include "libflow/report/time_words.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;

/// While a job runs, a share means little before this many have been late.
constexpr std::uint64_t fewest_late = 5;
constexpr Duration longest_sensible_delay = 24h;

/// Returns whether time may have jumped: for a while, all of a split's records have been behind its watermark.
bool explain_by_jump(Examination& examination, VertexId late_at, const TimeKeeper& keeper) {
  const SplitMetrics& split = keeper.split;
  if (split.still_for < patience / 5 || split.latest_time >= split.watermark) return false;
  if (split.still_for < patience) return split.silent_for < patience && examination.job.status == JobStatus::running;
  examination.add(
      {Ailment::jump, Severity::warning, keeper.input,
       fmt::format("records are late for {} because the time in {} jumped to {}, which is {} ahead of those that "
                   "come now",
                   examination.name(late_at), keeper.name, examination.time(split.highest_time),
                   roughly(split.highest_time - split.latest_time)),
       "If that time was wrong, set max_jump(...); in SQL, 'scan.watermark.max-jump'. If the producer is sending old\n"
       "  data again, read that in a job of its own."});
  return true;
}

void explain_by_disorder(Finding& finding, Duration delay, Duration needed) {
  if (needed > longest_sensible_delay) {
    finding.cause += fmt::format(": some are {} behind the others", roughly(needed));
    finding.remedy =
        "Look in the late output for missing or wrong times. If a finite input is not sorted, use --batch.";
    return;
  }
  finding.cause += fmt::format(": the delay is {}, and it takes {} to cover 99.9% of the disorder", to_string(delay),
                               to_string(needed < patience ? needed : std::chrono::ceil<std::chrono::seconds>(needed)));
}

void explain(Examination& examination, Finding finding) {
  const std::set<VertexId> inputs = examination.clocks_of(finding.vertex);
  for (const TimeKeeper& keeper : examination.keepers_in(inputs)) {
    if (explain_by_jump(examination, finding.vertex, keeper)) return;
  }
  const auto goes_on_in_silence = [&](VertexId input) {
    return examination.input_of(input)->idle_after || examination.input_of(input)->follow_clock_after;
  };
  const std::optional<Duration> delay = examination.delay_in(inputs);
  if (const Duration needed = examination.disorder_in(inputs).quantile(0.999); delay && needed > *delay) {
    explain_by_disorder(finding, *delay, needed);
  } else if (std::ranges::any_of(inputs, goes_on_in_silence)) {
    finding.cause += ": they are not out of order, but came after time had gone on without them";
    finding.remedy =
        "Make idle_after(...) and follow_clock_after(...) longer than the producer's pauses, or do without.";
  }
  examination.add(std::move(finding));
}

/// After a long good run, the share of all records would take as long to show that something has gone wrong.
std::optional<Finding> lately_late(const Examination& examination, VertexId vertex, bool finite) {
  Counters lately;
  for (const SubtaskDetails& subtask : examination[vertex].subtasks) {
    const double seconds = std::chrono::duration<double>(subtask.rates.span).count();
    lately.records_in += static_cast<std::uint64_t>(std::llround(subtask.rates.in * seconds));
    lately.late += static_cast<std::uint64_t>(std::llround(subtask.rates.late * seconds));
  }
  if (lately.late < fewest_late || lately.late * 10 < lately.records_in) return std::nullopt;
  std::optional<Finding> finding = late_records(examination.job.graph, vertex, lately, finite);
  if (finding) finding->cause.insert(0, "in the last 10s, ");
  return finding;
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
    std::optional<Finding> finding = late_records(examination.job.graph, vertex, counted, finite);
    if (!finding) finding = lately_late(examination, vertex, finite);
    if (finding) explain(examination, *std::move(finding));
  }
}

}  // namespace flow
