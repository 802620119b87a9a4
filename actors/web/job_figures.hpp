#pragma once

// What the web pages work out from a job's details.

#include <optional>
#include <span>
#include <vector>

#include "messages/job_details.hpp"

namespace flow {

/// Whether it is neither where watermarks start nor the end of time.
constexpr bool is_real(Timestamp time) { return time != Timestamp::min() && time != Timestamp::max(); }

/// How far the highest watermark among the open splits that are not idle is ahead of the lowest. Empty if there is
/// none.
std::optional<Duration> skew_of(const VertexDetails& vertex);

struct DisorderRange {
  Duration from{};
  Duration up_to{};
  std::uint64_t records = 0;
};

/// Of these subtasks together, in ascending order.
std::vector<DisorderRange> disorder_of(std::span<const SubtaskDetails> subtasks);

/// Records a second are summed, and shares of time are those of the subtask with the most.
Rates rates_of(const VertexDetails& vertex);

}  // namespace flow
