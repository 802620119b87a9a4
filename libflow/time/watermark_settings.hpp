#pragma once

#include <chrono>
#include <optional>

#include "libflow/options.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// The part of an `event_time(...)` strategy that holds no user code.
struct WatermarkSettings {
  /// Whether the user has said how watermarks are made. If not, there are none, and the input must be finite.
  bool declared = false;
  std::optional<Duration> idle_after;
  /// How often a generator's `on_periodic` is called.
  Duration interval = std::chrono::milliseconds(200);
  Duration future_tolerance = std::chrono::minutes(5);
  std::optional<Duration> max_jump;

  /// Whether there are watermarks in a run with these options.
  bool active(const Options& options) const { return declared && !options.batch; }
};

}  // namespace flow
