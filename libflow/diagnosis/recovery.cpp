// Why output is not committed.

#include <algorithm>

#include <fmt/core.h>

#include "libflow/diagnosis/examination.hpp"
#include "libflow/report/time_words.hpp"

namespace flow {
namespace {

constexpr Duration longest_checkpoint = std::chrono::minutes(1);
/// One failure is what checkpoints are for.
constexpr int fewest_failures = 2;

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

void examine_pending(Examination& examination, const CheckpointDetails& checkpoint) {
  if (checkpoint.duration < longest_checkpoint) return;
  const auto add = [&](Severity severity, VertexId vertex, const std::string& awaited, std::string remedy) {
    examination.add({Ailment::failing_checkpoints, severity, vertex,
                     fmt::format("checkpoint {} has waited {} for {}, and no output is committed until it is done",
                                 static_cast<std::uint64_t>(checkpoint.id), roughly(checkpoint.duration), awaited),
                     std::move(remedy)});
  };
  if (!checkpoint.awaited)
    return add(Severity::warning, {}, "the disk", "Check the mount of " + checkpoint.folder + ".");
  const VertexId vertex = *checkpoint.awaited;
  if (examination.peak(vertex, &Rates::in) > 0) {
    add(Severity::note, vertex, examination.name(vertex),
        "It is working off the records that came before the barrier.");
  } else {
    add(Severity::warning, vertex, examination.name(vertex),
        "No record is moving there. Check what it reads or writes, and the disk of the state folder.");
  }
}

/// Returns whether they are what is failing.
bool examine_failed_checkpoints(Examination& examination) {
  const std::vector<CheckpointDetails>& recent = examination.job.checkpoints.recent;
  const auto completed =
      std::ranges::find(recent.rbegin(), recent.rend(), CheckpointStatus::completed, &CheckpointDetails::status);
  const auto failed =
      std::ranges::count(recent.rbegin(), completed, CheckpointStatus::failed, &CheckpointDetails::status);
  if (failed < (examination.job.status == JobStatus::failed ? 1 : fewest_failures)) return false;
  examination.add(
      {Ailment::failing_checkpoints,
       Severity::warning,
       {},
       fmt::format("{} failed, so no output is committed: {}",
                   failed == 1 ? "the last checkpoint" : fmt::format("the last {} checkpoints", failed),
                   first_line(examination.job.checkpoints.latest_failed->failure)),
       "Mend that cause. If it is the disk, make room in the state folder, or choose another --state-dir."});
  return true;
}

void examine_restarts(Examination& examination) {
  const JobDetails& job = examination.job;
  const Timestamp last_progress =
      job.checkpoints.latest_completed ? job.checkpoints.latest_completed->triggered : job.started;
  const auto failures =
      std::ranges::count_if(job.failures, [&](const FailureDetails& failure) { return failure.time >= last_progress; });
  if (failures < fewest_failures || is_terminal(job.status)) return;
  examination.add({Ailment::restarts,
                   Severity::warning,
                   {},
                   fmt::format("the job has failed {} times with no checkpoint between: {}", failures,
                               first_line(job.failures.back().message)),
                   "It goes on starting again. Mend that cause, or cancel it."});
}

}  // namespace

void examine_recovery(Examination& examination) {
  const JobDetails& job = examination.job;
  if (job.status == JobStatus::canceled) return;
  if (job.checkpoints.interval == Duration(0) && job.status == JobStatus::running && examination.is_endless()) {
    examination.add({Ailment::no_checkpoints,
                     Severity::note,
                     {},
                     "the job takes no checkpoints, so files and Kafka get its output only when it is stopped",
                     "Set --checkpoint-interval."});
  }
  if (!examine_failed_checkpoints(examination)) examine_restarts(examination);
  if (!job.checkpoints.recent.empty() && job.checkpoints.recent.back().status == CheckpointStatus::in_progress)
    examine_pending(examination, job.checkpoints.recent.back());
}

}  // namespace flow
