#pragma once

#include <cstdint>
#include <string>

#include "messages/ids.hpp"

namespace flow {

enum class Ailment : std::uint8_t {
  silent_split,
  /// It has records, but is far behind the others.
  lagging_split,
  frozen_time,
  /// No record comes at all.
  gap,
  /// One time lies far ahead of those that follow it.
  jump,
  wrong_unit,
  future_time,
  late_records,
  long_delay,
  backpressure,
  stuck,
  hot_key,
  failing_checkpoints,
  no_checkpoints,
  restarts,
};

enum class Severity : std::uint8_t {
  /// Worth knowing, though the job is healthy.
  note,
  /// Results are held up or incomplete.
  warning,
};

/// What is the matter with a job, in words for its user.
struct Finding {
  Ailment ailment = Ailment::silent_split;
  Severity severity = Severity::warning;
  /// The operator to look at.
  VertexId vertex{};
  std::string cause;
  std::string remedy;
};

/// In the form of every error and warning: the remedy is indented below the cause.
inline std::string to_string(const Finding& finding) { return finding.cause + "\n  " + finding.remedy; }

}  // namespace flow
