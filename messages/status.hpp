#pragma once

// What tasks and jobs say about themselves.

#include <cstdint>
#include <optional>
#include <string>

#include "messages/ids.hpp"
#include "messages/timestamp.hpp"

namespace flow {

enum class JobStatus : std::uint8_t {
  /// Waiting for slots.
  created,
  running,
  /// Between a failure and the next attempt.
  restarting,
  failing,
  canceling,
  finished,
  /// Ended on request, with a savepoint.
  stopped,
  failed,
  canceled,
};

enum class ExecutionState : std::uint8_t {
  created,
  deploying,
  /// Its operator is open, and it waits for `StartTask`.
  ready,
  running,
  /// All its input has passed through. It stays for the last checkpoint, which commits the output.
  drained,
  canceling,
  finished,
  failed,
  canceled,
};

constexpr bool is_terminal(JobStatus status) { return status >= JobStatus::finished; }
constexpr bool is_terminal(ExecutionState state) { return state >= ExecutionState::finished; }

/// A window or a timer that event time has yet to reach.
struct Wait {
  /// The watermark that would fire it.
  Timestamp until;
  /// The watermark that the operator has.
  Timestamp watermark;

  friend auto operator<=>(const Wait&, const Wait&) = default;
};

struct Counters {
  std::uint64_t records_in = 0;
  /// On the main output.
  std::uint64_t records_out = 0;
  std::uint64_t late = 0;
  std::uint64_t rejected = 0;
  /// Times too far ahead to move the watermark.
  std::uint64_t outliers = 0;
  /// Of several subtasks, the earliest.
  std::optional<Wait> wait = {};
  /// Numbers one subtask's reports, which take two ways to its JobMaster and may overtake each other. 0 in a sum.
  std::uint64_t serial = 0;

  Counters& operator+=(const Counters& other) {
    records_in += other.records_in;
    records_out += other.records_out;
    late += other.late;
    rejected += other.rejected;
    outliers += other.outliers;
    if (other.wait && (!wait || *other.wait < *wait)) wait = other.wait;
    return *this;
  }

  friend bool operator==(const Counters&, const Counters&) = default;
};

/// A place in a job's input, which the source can put into words.
struct InputPlace {
  VertexId source{};
  Bytes split;
  std::uint64_t offset = 0;
};

struct Failure {
  std::string message;
  /// The input that the failed operator was working on.
  std::optional<InputPlace> place = {};
};

}  // namespace flow
