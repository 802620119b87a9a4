#pragma once

// What each actor receives. An answer is a message of its own, sent to whoever asked.

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/replies_to.hpp>
#include <caf/typed_actor.hpp>

#include "messages/alignment_messages.hpp"
#include "messages/channel_messages.hpp"
#include "messages/cluster_messages.hpp"
#include "messages/job_messages.hpp"
#include "messages/recovery_messages.hpp"
#include "messages/split_messages.hpp"
#include "messages/task_messages.hpp"

namespace flow {

template <class... Messages>
using Receives = caf::typed_actor<caf::reacts_to<Messages>...>;

using ClientActor = Receives<JobStatusChanged, JobProgress, JobWarning, CancellationSuccess, CancellationFailure,
                             // From its owner and itself
                             CancelJob, Tick>;

using JobManagerActor = Receives<
    // From TaskManagers
    RegisterTaskManager, Heartbeat, UpdateTaskExecutionState,
    // From Clients
    SubmitJob, CancelJob, RequestJobProgress,
    // From subtasks
    SplitsDiscovered, RequestNextInputSplit, SplitEnded, ReportWatermark, AcknowledgeCheckpoint, ReportCounters,
    JobWarning,
    // From JobMasters and itself
    RequestSlots, JobStatusChanged, Tick>;

/// One for each job, under the JobManager, which passes on the job's share of its messages.
using JobMasterActor = Receives<SlotsGranted, SlotsRefused, TaskManagerLost, UpdateTaskExecutionState, CancelJob,
                                RequestJobProgress, SplitsDiscovered, RequestNextInputSplit, SplitEnded,
                                ReportWatermark, AcknowledgeCheckpoint, ReportCounters,
                                // From the disk and itself
                                AttemptPrepared, CheckpointPublished, StorageFailed, CheckpointDue, RestartDue, Tick>;

using TaskManagerActor = Receives<
    // From the JobManager
    AcknowledgeRegistration, Heartbeat, TaskUpdateResult,
    // From JobMasters
    SubmitTask, StartTask, CancelTask, FailTask, TriggerCheckpoint, CheckpointComplete,
    // From its subtasks and itself
    UpdateTaskExecutionState, Tick>;

using SubtaskActor = Receives<
    // From its neighbors
    Records, Watermark, Idle, Active, CheckpointBarrier, EndOfInput, Credit,
    // From its TaskManager
    StartTask, CancelTask, FailTask, TriggerCheckpoint, CheckpointComplete,
    // From the JobMaster
    NextInputSplit, PendingFloorRose, SplitEnded, GroupWatermark,
    // From the disk and itself
    StateLoaded, StorageFailed, Step, Wake>;

}  // namespace flow

// Within a process, messages move as they are: CAF never looks inside them.
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Records)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Watermark)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Idle)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Active)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::CheckpointBarrier)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::EndOfInput)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Credit)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::RegisterTaskManager)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::AcknowledgeRegistration)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Heartbeat)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::SlotsGranted)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::SlotsRefused)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::TaskManagerLost)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Tick)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::SubmitJob)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::JobStatusChanged)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::RequestJobProgress)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::JobProgress)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::JobWarning)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::CancelJob)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::CancellationSuccess)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::CancellationFailure)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::SplitsDiscovered)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::RequestNextInputSplit)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::NextInputSplit)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::PendingFloorRose)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::SplitEnded)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::ReportWatermark)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::GroupWatermark)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::SubmitTask)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::StartTask)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::CancelTask)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::FailTask)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::UpdateTaskExecutionState)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::TaskUpdateResult)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::ReportCounters)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::TriggerCheckpoint)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::AcknowledgeCheckpoint)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::CheckpointComplete)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Step)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Wake)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::RequestSlots)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::AttemptPrepared)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::CheckpointPublished)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::CheckpointDue)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::RestartDue)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::StateLoaded)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::StorageFailed)
