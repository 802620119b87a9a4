#pragma once

// How jobs are named to those who run a cluster.

#include <string>
#include <string_view>

#include "messages/job_messages.hpp"

namespace flow {

/// 16 hex digits.
std::string to_string(JobId job);
/// In Flink's words, such as `RUNNING`.
std::string_view to_string(JobStatus status);
/// For a log.
std::string describe(const JobStatusChanged& change);

}  // namespace flow
