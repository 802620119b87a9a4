#include "libflow/report/run_log.hpp"

#include <algorithm>
#include <iostream>

namespace flow {

RunLog::RunLog(std::shared_ptr<const Program> program, const Environment& environment, Monitor monitor)
    : program_(std::move(program)),
      environment_(environment),
      monitor_(std::move(monitor)),
      started_(environment.clock.elapsed()) {}

void RunLog::add(const JobStatusChanged& change) {
  if (change.status == JobStatus::running && !read_earlier_) read_earlier_ = change.resumed_after;
  latest_ = change;
  if (is_terminal(change.status)) ended_ = environment_.clock.elapsed();
}

// Each subtask of an operator may find the same fault.
void RunLog::add_warning(const std::string& text) {
  if (std::ranges::contains(warnings_, text)) return;
  warnings_.push_back(text);
  if (monitor_.on_warning) {
    monitor_.on_warning(text);
  } else {
    std::cerr << "warning: " + text + "\n";
  }
}

void RunLog::add_progress(const std::vector<Counters>& counters) {
  latest_.counters = counters;
  if (monitor_.on_progress) monitor_.on_progress(summary());
}

Summary RunLog::summary() const {
  Summary summary = summarize(*program_, latest_.counters);
  summary.status = latest_.status;
  summary.elapsed = ended_.value_or(environment_.clock.elapsed()) - started_;
  summary.warnings = warnings_;
  summary.savepoint = latest_.savepoint;
  summary.read_earlier = read_earlier_.value_or(0);
  return summary;
}

Summary RunLog::outcome() {
  if (latest_.failure) throw JobFailed(explain(*latest_.failure), summary());
  for (const std::string& warning : lateness_warnings(*program_, latest_.counters)) add_warning(warning);
  return summary();
}

std::string RunLog::explain(const Failure& failure) const {
  if (!failure.place) return failure.message;
  try {
    const auto& [source, split, offset] = *failure.place;
    const std::string place = program_->nodes[index_of(source)].source->describe(split, offset, environment_);
    return place.empty() ? failure.message : place + ": " + failure.message;
  } catch (const Error&) {
    // The input may be gone by now, and the failure matters more than its place.
    return failure.message;
  }
}

}  // namespace flow
