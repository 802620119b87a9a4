#pragma once

// To a JobMaster, from its own timers and from the actors that go to the disk for it.
//
//   RestartDue     -> AttemptPrepared, then RequestSlots
//   CheckpointDue  -> TriggerCheckpoint; when all have acknowledged, CheckpointPublished, then CheckpointComplete

#include <cstdint>
#include <optional>

#include "messages/checkpoint.hpp"

namespace flow {

struct RestartDue {};

/// The attempt's number is stored, so no earlier attempt can be taken for it.
struct AttemptPrepared {
  std::uint32_t number = 1;
  std::optional<Checkpoint> checkpoint = {};
  /// Of any checkpoint that was begun.
  CheckpointId highest_id{};
};

struct CheckpointDue {
  Attempt attempt;
  /// If a later one has begun meanwhile, that takes its place.
  CheckpointId after{};
};

struct CheckpointPublished {};

}  // namespace flow
