#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

#include <caf/type_erased_tuple.hpp>

#include "actors/simulation/timeline.hpp"
#include "libflow/simulation/mount.hpp"
#include "messages/task_messages.hpp"

namespace flow {

/// A step of a checkpoint, a commit or a restore, at which a crash can be aimed.
using ProtocolStep = std::string_view;

namespace steps {

inline constexpr ProtocolStep trigger = "checkpoint: trigger";
inline constexpr ProtocolStep barrier = "checkpoint: barrier";
inline constexpr ProtocolStep acknowledge = "checkpoint: acknowledgement";
inline constexpr ProtocolStep complete = "checkpoint: news of completion";
inline constexpr ProtocolStep deploy = "restore: deployment";
inline constexpr ProtocolStep start = "restore: start";
inline constexpr std::array of_messages{trigger, barrier, acknowledge, complete, deploy, start};

inline constexpr ProtocolStep outside = "output: call to an outside system";

// In the order of `DiskCall`.
inline constexpr std::array<ProtocolStep, 7> of_state{
    "checkpoint: read",   "checkpoint: create", "checkpoint: write",      "checkpoint: sync",
    "checkpoint: rename", "checkpoint: remove", "checkpoint: sync folder"};
inline constexpr std::array<ProtocolStep, 7> of_output{"output: read",       "output: create", "output: write",
                                                       "output: sync",       "output: rename", "output: remove",
                                                       "output: sync folder"};

}  // namespace steps

/// Follows a job by the messages that its actors handle, and writes its timeline.
class Witness {
 public:
  explicit Witness(Timeline& timeline) : timeline_(timeline) {}

  std::optional<ProtocolStep> see(const caf::type_erased_tuple& message);
  static std::optional<ProtocolStep> step_of(DiskCall call, const std::string& path);

  std::uint64_t checkpoints() const { return completed_.size(); }
  std::uint64_t deployments() const { return attempts_.size(); }
  std::uint64_t restores() const { return restores_; }
  /// Whether a source of the latest attempt has read all its input.
  bool input_ended() const { return input_ended_; }
  /// Whether an attempt has gone on from a checkpoint that had some of the input behind it and some before it, and
  /// that held keyed state if the job has any.
  bool restored_in_mid_input() const { return restored_in_mid_input_; }

 private:
  /// What the latest attempt has been given.
  struct Inheritance {
    bool some_read = false;
    bool some_unread = false;
    bool keyed = false;
    bool some_entries = false;

    bool in_mid_input() const { return some_read && some_unread && (some_entries || !keyed); }
  };

  void note(const SubmitTask& deployment);
  void note(const CheckpointComplete& news);
  void note(const UpdateTaskExecutionState& update);

  Timeline& timeline_;
  JobGraph graph_;
  std::set<Attempt> attempts_;
  std::set<Attempt> failed_;
  std::set<CheckpointId> completed_;
  Inheritance inheritance_;
  std::uint64_t restores_ = 0;
  bool input_ended_ = false;
  bool restored_in_mid_input_ = false;
};

}  // namespace flow
