#pragma once

#include <cstdint>
#include <optional>

namespace flow {

/// Why a checkpoint is taken. Where several are wanted, the later in this list goes first.
enum class Occasion : std::uint8_t {
  periodic,
  savepoint,
  /// A failure in mid-drain then goes back no further than to where the user asked for it.
  before_drain,
  /// The attempt ends with it, and the next starts at another parallelism.
  rescale,
  stop,
  /// The sources were told to end, and all has passed through.
  drained,
  /// The input has ended, and all has passed through.
  end,
};

constexpr bool ends_the_attempt(Occasion occasion) { return occasion >= Occasion::rescale; }
constexpr bool is_savepoint(Occasion occasion) {
  return occasion == Occasion::savepoint || occasion == Occasion::stop || occasion == Occasion::drained;
}

/// What checkpoints are wanted of a job. A wish to stop or to drain outlasts a restart.
struct CheckpointAgenda {
  bool periodic = false;
  bool savepoint = false;
  bool rescale = false;
  bool stop = false;
  bool drain = false;
  /// Sources are told to end, in this attempt and any later one.
  bool draining = false;

  std::optional<Occasion> next(bool all_drained) const {
    if (all_drained) return drain || draining ? Occasion::drained : Occasion::end;
    // A checkpoint in mid-drain would hold windows that have fired early, and a restart could read on from there.
    if (draining) return std::nullopt;
    if (drain) return Occasion::before_drain;
    if (stop) return Occasion::stop;
    if (rescale) return Occasion::rescale;
    if (savepoint) return Occasion::savepoint;
    return periodic ? std::optional(Occasion::periodic) : std::nullopt;
  }

  void note_complete(Occasion occasion) {
    draining |= occasion == Occasion::before_drain;
    // The user may move a savepoint away, so the job must not be left to restart from it.
    periodic = occasion == Occasion::savepoint;
  }
};

}  // namespace flow
