#pragma once

#include <string>

#include "messages/job_details.hpp"

namespace flow {

/// What `flow doctor` prints: how the job stands, its findings, and what its windows wait for.
std::string verdict(const JobDetails& job);

}  // namespace flow
