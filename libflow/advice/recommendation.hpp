#pragma once

#include <optional>

#include "libflow/advice/disorder.hpp"

namespace flow::advice {

struct Recommendation {
  /// Empty if the input is not in time order, so that only a batch serves.
  std::optional<Duration> delay;
  /// For stragglers that the delay does not wait for. It is as long as the delay that would.
  Duration allowed_lateness{};
};

/// Goes by the lags and not by which records happened to find their window open, so it suits windows of any size.
Recommendation recommend(const Disorder& disorder);

}  // namespace flow::advice
