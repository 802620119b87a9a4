#include "actors/web/rest_recovery.hpp"

#include <algorithm>
#include <numeric>

#include "actors/web/json.hpp"

namespace flow::rest {
namespace {

using boost::json::array;
using boost::json::object;

constexpr const char* exception_name = "flow::Error";

Json checkpoint(const CheckpointDetails& details) {
  object fields{{"className", "in_progress"},
                {"id", static_cast<std::uint64_t>(details.id)},
                {"status", "IN_PROGRESS"},
                {"is_savepoint", details.is_savepoint},
                {"checkpoint_type", details.is_savepoint ? "SAVEPOINT" : "CHECKPOINT"},
                {"trigger_timestamp", details.triggered.millis()},
                {"end_to_end_duration", details.duration.count()},
                {"state_size", details.bytes},
                {"checkpointed_size", details.bytes},
                {"num_subtasks", details.subtasks},
                {"num_acknowledged_subtasks", details.acknowledged}};
  const std::int64_t ended = (details.triggered + details.duration).millis();
  if (details.status == CheckpointStatus::completed) {
    fields["className"] = "completed";
    fields["status"] = "COMPLETED";
    fields["latest_ack_timestamp"] = ended;
    fields["external_path"] = details.folder.empty() ? Json() : Json(details.folder);
  } else if (details.status == CheckpointStatus::failed) {
    fields["className"] = "failed";
    fields["status"] = "FAILED";
    fields["failure_timestamp"] = ended;
    fields["failure_message"] = details.failure;
  }
  return fields;
}

Json spread_of(const std::vector<std::int64_t>& values) {
  if (values.empty()) return {{"min", 0}, {"max", 0}, {"avg", 0}};
  return {{"min", std::ranges::min(values)},
          {"max", std::ranges::max(values)},
          {"avg", std::reduce(values.begin(), values.end()) / std::ssize(values)}};
}

Json summary_of(const std::vector<CheckpointDetails>& recent) {
  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> durations;
  for (const CheckpointDetails& each : recent) {
    if (each.status != CheckpointStatus::completed) continue;
    sizes.push_back(static_cast<std::int64_t>(each.bytes));
    durations.push_back(each.duration.count());
  }
  return {{"state_size", spread_of(sizes)},
          {"checkpointed_size", spread_of(sizes)},
          {"end_to_end_duration", spread_of(durations)}};
}

Json exception(const std::string& message, std::int64_t time) {
  return {{"exceptionName", exception_name},
          {"stacktrace", message},
          {"timestamp", time},
          {"failureLabels", object()},
          {"concurrentExceptions", array()}};
}

object operation_of(const SavepointTriggers::Outcome& outcome) try {
  return {{"location", outcome.get()}};
} catch (const std::exception& error) {
  return {{"failure-cause", {{"class", exception_name}, {"stack-trace", error.what()}}}};
}

}  // namespace

Json exceptions(const KnownJob& job, std::size_t most) {
  array entries =
      array_of(job.details.failures, [](const auto& each) { return exception(each.message, each.time.millis()); });
  std::ranges::reverse(entries);
  if (const auto& last = job.overview.latest.failure; !job.is_detailed && last)
    entries.push_back(exception(last->message, -1));
  const bool truncated = entries.size() > most;
  if (truncated) entries.resize(most);
  return object{{"exceptionHistory", {{"entries", std::move(entries)}, {"truncated", truncated}}}};
}

Json checkpoints(const KnownJob& job) {
  const CheckpointHistory& history = job.details.checkpoints;
  const auto in_progress = static_cast<std::uint64_t>(
      std::ranges::count(history.recent, CheckpointStatus::in_progress, &CheckpointDetails::status));
  array newest_first = array_of(history.recent, checkpoint);
  std::ranges::reverse(newest_first);
  return {{"counts",
           {{"restored", history.restored},
            {"total", history.completed + history.failed + in_progress},
            {"in_progress", in_progress},
            {"completed", history.completed},
            {"failed", history.failed}}},
          {"summary", summary_of(history.recent)},
          {"latest",
           {{"completed", value_or_null(history.latest_completed, checkpoint)},
            {"savepoint", value_or_null(history.latest_savepoint, checkpoint)},
            {"failed", value_or_null(history.latest_failed, checkpoint)}}},
          {"history", std::move(newest_first)}};
}

Json savepoint(const SavepointTriggers::Outcome& outcome) {
  if (!is_ready(outcome)) return {{"status", object{{"id", "IN_PROGRESS"}}}, {"operation", nullptr}};
  return {{"status", object{{"id", "COMPLETED"}}}, {"operation", operation_of(outcome)}};
}

}  // namespace flow::rest
