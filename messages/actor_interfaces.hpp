#pragma once

// What each actor receives. An answer is a message of its own, sent to whoever asked.

#include <string_view>

#include <boost/mp11/algorithm.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/replies_to.hpp>
#include <caf/sec.hpp>
#include <caf/typed_actor.hpp>

#include "messages/alignment_messages.hpp"
#include "messages/channel_messages.hpp"
#include "messages/cluster_messages.hpp"
#include "messages/dispatcher_messages.hpp"
#include "messages/job_details.hpp"
#include "messages/job_messages.hpp"
#include "messages/metrics_messages.hpp"
#include "messages/recovery_messages.hpp"
#include "messages/split_messages.hpp"
#include "messages/task_messages.hpp"

namespace flow {

template <class... Messages>
using Receives = caf::typed_actor<caf::reacts_to<Messages>...>;

using ClientActor = Receives<JobStatusChanged, JobProgress, JobWarning, WorkerOutput, OutputMissed, CancellationSuccess,
                             CancellationFailure,
                             // From its owner, the network and itself
                             CancelJob, Connected, Tick>;

/// What a Client submits to: the JobManager, or on a networked cluster the Dispatcher.
using JobTakerActor = Receives<SubmitJob, CancelJob, RequestJobProgress>;

using DispatcherActor = Receives<
    // From Clients and the `flow` command
    OfferExecutable, Chunk, SubmitJob, FollowJob, CancelJob, RequestJobProgress, OutputShown, ListJobs, RequestJobLog,
    // From TaskManagers' machines
    RequestChunk, WorkerOutput,
    // From the JobManager and itself
    JobStatusChanged, JobWarning, CancellationSuccess, CancellationFailure, Tick>;

using JobManagerActor = Receives<
    // From TaskManagers
    RegisterTaskManager, Heartbeat, UpdateTaskExecutionState,
    // From Clients and the `flow` command
    SubmitJob, CancelJob, RequestJobProgress, RequestJobDetails, TriggerSavepoint, RescaleJob, ListTaskManagers,
    // From subtasks, by way of their TaskManagers
    SplitsDiscovered, RequestNextInputSplit, SplitEnded, ReportWatermark, AcknowledgeCheckpoint, ReportCounters,
    ReportMetrics, JobWarning,
    // From JobMasters and itself
    RequestSlots, JobStatusChanged, JobDetails, Tick>;

/// One for each job, under the JobManager, which passes on the job's share of its messages.
using JobMasterActor = Receives<
    // From the JobManager
    SlotsGranted, SlotsLacking, SlotsAvailable, TaskManagerLost,
    // Passed on
    UpdateTaskExecutionState, CancelJob, RequestJobProgress, RequestJobDetails, TriggerSavepoint, RescaleJob,
    SplitsDiscovered, RequestNextInputSplit, SplitEnded, ReportWatermark, AcknowledgeCheckpoint, ReportCounters,
    ReportMetrics,
    // From the disk and itself
    AttemptPrepared, CheckpointPublished, StorageFailed, CheckpointDue, RestartDue, Tick>;

/// What a JobMaster tells a subtask. Its TaskManager and its Worker pass these on.
using TaskOrders =
    boost::mp11::mp_list<StartTask, DrainTask, CancelTask, FailTask, TriggerCheckpoint, CheckpointComplete,
                         NextInputSplit, PendingSplitsChanged, RetireSplit, GroupWatermark, RequestMetrics>;

template <class... Messages>
using ReceivesOrdersAnd = boost::mp11::mp_apply<Receives, boost::mp11::mp_push_back<TaskOrders, Messages...>>;

using TaskManagerActor = ReceivesOrdersAnd<
    // From the JobManager and its JobMasters
    AcknowledgeRegistration, Heartbeat, RegistrationLost, TaskUpdateResult, SubmitTask,
    // From its workers and their subtasks
    WorkerStarted, WorkerEnded, UpdateTaskExecutionState, SplitsDiscovered, RequestNextInputSplit, SplitEnded,
    ReportWatermark, AcknowledgeCheckpoint, ReportCounters, ReportMetrics, JobWarning,
    // From the network and itself
    Connected, Tick>;

/// Hosts the subtasks of one attempt for a TaskManager. On a networked cluster it has a process of its own.
using WorkerActor = ReceivesOrdersAnd<SubmitTask, UpdateTaskExecutionState, Connected>;

using SubtaskActor = ReceivesOrdersAnd<
    // From its neighbors
    Records, EncodedRecords, Watermark, Idle, Active, CheckpointBarrier, EndOfInput, Credit, RemoteCredit,
    // From the disk and itself
    StateLoaded, StorageFailed, Step, Wake>;

/// These never leave their process, and CAF never looks inside them.
using LocalMessages =
    boost::mp11::mp_list<Records, Credit, RequestSlots, SlotsGranted, SlotsLacking, SlotsAvailable, TaskManagerLost,
                         WorkerEnded, Connected, AttemptPrepared, CheckpointPublished, CheckpointDue, RestartDue,
                         StateLoaded, StorageFailed, Step, Wake, Tick>;

/// These may cross the network, with every field that they have.
using NetworkMessages = boost::mp11::mp_push_back<
    TaskOrders, EncodedRecords, Watermark, Idle, Active, CheckpointBarrier, EndOfInput, RemoteCredit,
    RegisterTaskManager, AcknowledgeRegistration, Heartbeat, RegistrationLost, ListTaskManagers, TaskManagerList,
    SubmitJob, JobStatusChanged, RequestJobProgress, JobProgress, JobWarning, CancelJob, CancellationSuccess,
    CancellationFailure, TriggerSavepoint, SavepointTaken, RescaleJob, RescaleBegun, Refusal, SubmitTask, WorkerStarted,
    UpdateTaskExecutionState, TaskUpdateResult, ReportCounters, AcknowledgeCheckpoint, SplitsDiscovered,
    RequestNextInputSplit, SplitEnded, ReportWatermark, OfferExecutable, RequestChunk, Chunk, ExecutableStored,
    OutputMissed, FollowJob, WorkerOutput, OutputShown, ListJobs, JobList, RequestJobLog, JobLog, ReportMetrics,
    RequestJobDetails, JobDetails>;

// `kind` is a place in `NetworkMessages`. These are compiled once, in actors/transport/codec.cpp.
Bytes encode_message(std::size_t kind, void* message);
bool decode_message(std::size_t kind, std::string_view bytes, void* message);

/// CAF finds this when it serializes a message.
template <class Inspector, class Message>
  requires boost::mp11::mp_contains<NetworkMessages, Message>::value
typename Inspector::result_type inspect(Inspector& inspector, Message& message) {
  constexpr std::size_t kind = boost::mp11::mp_find<NetworkMessages, Message>::value;
  Bytes bytes;
  if constexpr (Inspector::reads_state) {
    bytes = encode_message(kind, &message);
    return inspector(bytes);
  } else {
    if (auto error = inspector(bytes)) return error;
    return decode_message(kind, bytes, &message) ? caf::error() : caf::sec::end_of_stream;
  }
}

}  // namespace flow

template <class Message>
  requires boost::mp11::mp_contains<flow::LocalMessages, Message>::value
struct caf::allowed_unsafe_message_type<Message> : std::true_type {};
