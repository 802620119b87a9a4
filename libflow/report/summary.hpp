#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "libflow/plan/plan.hpp"
#include "messages/status.hpp"

namespace flow {

struct Program;

/// What a run did, or has done so far.
struct Summary {
  struct Output {
    OutputRole role = OutputRole::results;
    std::string destination;
    std::uint64_t records = 0;
  };

  /// An operator with a window or a timer that event time has yet to reach.
  struct Waiting {
    std::string name;
    Wait wait;
    /// Such as `"totals" waits for 2024-05-01 12:01:00; event time is at 12:00:29.999`, in the job's time zone.
    std::string text;
  };

  std::string job;
  JobStatus status = JobStatus::created;
  std::chrono::duration<double> elapsed{};

  /// Rows that the sources read, rejected ones included.
  std::uint64_t read = 0;
  /// Results that reached sinks, without late and rejected records.
  std::uint64_t written = 0;
  std::uint64_t late = 0;
  std::uint64_t rejected = 0;
  /// Records whose times were too far ahead to move the watermark.
  std::uint64_t outliers = 0;

  /// One for each sink.
  std::vector<Output> outputs;
  /// Upstream operators first.
  std::vector<Waiting> waiting;
  std::vector<std::string> warnings;
  /// The folder of the savepoint, if the job was stopped with one.
  std::string savepoint;
  /// The counts include the runs that this one resumes. Those had read this many rows.
  std::uint64_t read_earlier = 0;
};

/// `counters` has an entry for each vertex.
Summary summarize(const Program& program, const std::vector<Counters>& counters);

/// A warning for each operator that found over 1% of its records late.
std::vector<std::string> lateness_warnings(const Program& program, const std::vector<Counters>& counters);

/// The closing summary, in several lines.
std::string to_string(const Summary& summary);
/// One line, for a job that is running.
std::string progress_line(const Summary& summary);

}  // namespace flow
