#pragma once

#include <functional>
#include <vector>

#include <caf/message.hpp>

#include "actors/job_manager/alignment_groups.hpp"
#include "actors/job_manager/execution_graph.hpp"
#include "actors/job_manager/split_dispatcher.hpp"
#include "messages/task_messages.hpp"

namespace flow {

/// One attempt of a job on its slots: the orders that its tasks get, and what its readers are told.
class Deployment {
 public:
  /// Sends a message to a TaskManager.
  using Post = std::function<void(const Address&, caf::message)>;

  Deployment(const JobGraph& graph, Attempt attempt, std::vector<Address> slots, Post post);

  const ExecutionGraph& tasks() const { return tasks_; }
  bool started() const { return started_; }
  /// Its last checkpoint is complete.
  bool committing() const { return committing_; }
  std::optional<InputPlace> place_of(Origin origin) const { return splits_.place_of(origin); }

  /// `complete` adds what each task needs beyond its place.
  void submit(const std::function<void(SubmitTask&)>& complete);
  /// Returns false if the update is stale or out of turn. Starts the tasks once all are ready.
  bool apply(const UpdateTaskExecutionState& update);
  /// Returns whether any task was lost with it.
  bool lose(const Address& task_manager);

  void trigger(const CheckpointOrder& checkpoint);
  void complete(CheckpointId checkpoint, bool last);
  void drain();
  void cancel();
  void request_metrics();

  void serve(SplitsDiscovered discovered);
  void serve(const RequestNextInputSplit& request);
  void serve(const SplitEnded& news);
  void serve(const ReportWatermark& report);
  void serve(const ReportCounters& report) { tasks_.set_counters(report.task, report.counters); }

 private:
  void start();
  void notify_readers(SplitDispatcher::Notices notices);
  template <class Order>
  void order(Order message);

  const JobGraph& graph_;
  std::vector<Address> slots_;
  Post post_;
  ExecutionGraph tasks_;
  SplitDispatcher splits_;
  AlignmentGroups alignment_;
  /// Where the worker processes listen.
  std::vector<Address> workers_;
  bool started_ = false;
  bool committing_ = false;
};

}  // namespace flow
