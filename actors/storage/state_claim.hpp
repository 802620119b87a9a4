#pragma once

#include <memory>

#include "libflow/platform/file_system.hpp"
#include "messages/job_messages.hpp"

namespace flow {

/// Throws an `Error` unless this machine sees the job's state folder and its output folders.
void require_shared_folders(JobId job, const Launch& launch);

/// Keeps other runs out of the job's state folder, if they could resume from it. Throws an `Error` if one is there.
std::unique_ptr<FileLock> claim_state(const SubmitJob& job);

/// The job has ended: removes from its folders all that no later run needs.
void tidy_state(const SubmitJob& job, JobStatus outcome);
/// The part of that which is safe without a claim.
void remove_tokens(const SubmitJob& job);

}  // namespace flow
