#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "libflow/options.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// Where a strategy's watermarks come from.
enum class WatermarkBasis : std::uint8_t {
  /// The user has not said. There are then no watermarks, and the input must be finite.
  undeclared,
  /// A generator, and the source's readers if they emit any.
  generator,
  /// The source's readers alone.
  source,
  clock,
};

/// The part of a time strategy that holds no user code.
struct WatermarkSettings {
  struct Alignment {
    Duration drift{};
    std::string group;
  };

  WatermarkBasis basis = WatermarkBasis::undeclared;
  std::optional<Duration> idle_after;
  std::optional<Duration> follow_clock_after;
  /// How often the clock moves a watermark, or a generator's `on_periodic` is called.
  Duration interval = std::chrono::milliseconds(200);
  Duration future_tolerance = std::chrono::minutes(5);
  std::optional<Duration> max_jump;
  std::optional<Alignment> alignment;

  bool declared() const { return basis != WatermarkBasis::undeclared; }
  /// Whether there are watermarks in a run with these options.
  bool active(const Options& options) const { return declared() && !options.batch; }
  bool aligned(const Options& options) const { return alignment && active(options); }

  // Each throws an `Error` if a setting could have no effect there.
  void check_at_source() const;
  void check_after_source() const;
};

}  // namespace flow
