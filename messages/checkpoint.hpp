#pragma once

// What a checkpoint holds. The described members are stored: a member may be added, but none changed or removed.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "messages/ids.hpp"
#include "messages/status.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// What a run has in common with all that resume it.
struct Lineage {
  /// Marks its output as its own.
  std::uint64_t owner = 0;
  Timestamp started;
  /// Identifies the executable that is running it now.
  std::string program;
  /// Identifies the savepoint that it was last started from, if any.
  std::string origin;
};
BOOST_DESCRIBE_STRUCT(Lineage, (), (owner, started, program, origin))

/// For each key group, its entries one after another.
using KeyedState = std::vector<Bytes>;

/// One subtask's part of a checkpoint.
struct TaskState {
  /// What kind of state it is. Only an operator that gives the same words may take it over. Empty if there is none.
  std::string meaning;
  /// The state that belongs to no key.
  Bytes own;
  Bytes key_layout;
  Bytes entry_layout;
  std::uint64_t entries = 0;
  std::uint64_t keyed_bytes = 0;
  /// In the checkpoint's folder. Empty if there are no entries, or the checkpoint is not stored.
  std::string keyed_file;
  Timestamp watermark = Timestamp::min();
  bool drained = false;
  Counters counters;

  /// The entries, while they are in memory.
  std::shared_ptr<const KeyedState> keyed;
};
BOOST_DESCRIBE_STRUCT(Counters, (), (records_in, records_out, late, rejected, outliers))
BOOST_DESCRIBE_STRUCT(TaskState, (),
                      (meaning, own, key_layout, entry_layout, entries, keyed_bytes, keyed_file, watermark, drained,
                       counters))

struct OperatorState {
  std::string name;
  std::vector<TaskState> subtasks;
  /// If so, each subtask's own state is a ledger of splits.
  bool source = false;
};
BOOST_DESCRIBE_STRUCT(OperatorState, (), (name, subtasks, source))

struct Checkpoint {
  CheckpointId id{};
  std::string job;
  Lineage lineage;
  std::uint32_t attempt = 0;
  Timestamp taken;
  /// Where the files of its keyed state are. Stored only if that is not beside this record.
  std::string folder;
  std::vector<OperatorState> operators;
};
BOOST_DESCRIBE_STRUCT(Checkpoint, (), (id, job, lineage, attempt, taken, folder, operators))

/// A checkpoint that is being taken.
struct CheckpointOrder {
  CheckpointId id{};
  /// Where keyed state is to be written. If this is empty, it stays in memory.
  std::string folder = {};
  /// The job ends with it: sources read no further, and sinks leave nothing open.
  bool closing = false;
  /// It is closing because all input has ended, so nothing will ever be read after it.
  bool final = false;
};

/// Where a job starts from, and where it keeps its checkpoints.
struct RecoveryPlan {
  /// Zero for no checkpoint before the last.
  Duration interval{};
  /// Empty for a job that starts afresh in a new process. Its checkpoints stay in memory.
  std::string checkpoints = {};
  std::string savepoints = {};
  /// A checkpoint or savepoint to start from, for as long as the job has none of its own.
  std::string start_from = {};
  /// Stored checkpoints up to this one are not this run's.
  CheckpointId supersedes{};
  /// The highest attempt that may still be running somewhere without having been stored.
  std::uint32_t after_attempt = 0;
  Lineage lineage = {};
};

/// What a subtask is to take over from a checkpoint.
struct Restore {
  /// Zero if the job starts from nothing.
  CheckpointId checkpoint{};
  /// The attempt that took it.
  std::uint32_t attempt = 0;
  std::string folder = {};
  /// Those of its operator's subtasks, if the checkpoint has them and this subtask needs them.
  std::vector<TaskState> states = {};
  /// Of any subtask in the checkpoint.
  Timestamp highest_watermark = Timestamp::min();
};

}  // namespace flow
