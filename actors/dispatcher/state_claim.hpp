#pragma once

#include <memory>

#include "libflow/platform/file_system.hpp"
#include "messages/job_messages.hpp"

namespace flow {

/// Throws an `Error` unless this machine sees the job's state folder. `who` begins its text.
void require_shared_state(const Launch& launch, const std::string& who);

/// Keeps other runs out of the job's state folder, if they could resume from it. Throws an `Error` if one is there.
std::unique_ptr<FileLock> claim_state(const Launch& launch);

/// The job has ended: removes from its state folder all that no later run needs.
void tidy_state(const SubmitJob& job, JobStatus outcome);

}  // namespace flow
