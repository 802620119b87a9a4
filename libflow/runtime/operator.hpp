#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "libflow/checkpoint/snapshot.hpp"
#include "libflow/runtime/operator_context.hpp"
#include "libflow/runtime/outputs.hpp"
#include "libflow/runtime/typed_batch.hpp"
#include "messages/status.hpp"

namespace flow {

struct TaskMetrics;

/// An operator works until it is done or an output is full. Then it returns, and is called again in the same way.
enum class Progress : std::uint8_t {
  done,
  more,
  /// It cannot go on before its alarm rings or it is woken.
  waiting,
};

/// A batch that is being processed, and how far that has come.
struct Input {
  Batch& batch;
  std::uint32_t position = 0;
  std::uint32_t next_mark = 0;
  /// Where this call must stop, so that slow user code does not keep the subtask from its mail.
  std::uint32_t limit = 0;
  /// Which of the node's inputs it has come by.
  std::uint32_t connection = 0;

  /// Those up to the limit, also the ones that are done.
  template <class T>
  std::span<Record<T>> records() const {
    return typed<T>(batch).records().first(limit);
  }
};

/// What the task lends to its operator.
struct OperatorSetup {
  const OperatorContext& context;
  Outputs& outputs;
  Counters& counters;
};

/// The logic of one subtask. It has one caller at a time, and knows nothing of actors, channels or credit.
class Operator {
 public:
  explicit Operator(const OperatorSetup& setup)
      : context_(setup.context), outputs_(setup.outputs), counters_(setup.counters) {}
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  /// Takes the records up to `input.limit`, and the watermarks among them.
  virtual Progress process(Input& input) = 0;

  /// Fires what the watermark completes, then passes it on.
  virtual Progress advance(Timestamp watermark) {
    outputs_.mark(watermark);
    return Progress::done;
  }

  /// Completes what earlier calls left in flight, such as requests. It is called whenever the next input is not a
  /// record or a watermark: a barrier, a change of idleness and the end of input all wait until it is done.
  /// `starved` says that it is none of those either.
  virtual Progress settle(bool /*starved*/) { return Progress::done; }

  /// All input has ended: fires whatever is left.
  virtual Progress finish() { return Progress::done; }

  /// Called between two inputs once the wall clock has reached `alarm()`. `starved` says that no input is waiting.
  virtual Progress on_alarm(Timestamp /*now*/, bool /*starved*/) {
    alarm_ = Timestamp::max();
    return Progress::done;
  }

  /// The task has nothing more to do for now, so nothing should stay in a buffer.
  virtual void flush() {}

  virtual StateShape state_shape() const { return {}; }
  /// A checkpoint's barrier has arrived.
  virtual void save(const CheckpointOrder& /*checkpoint*/, Snapshot& /*snapshot*/) {}
  /// Called before anything else, with the states of all the operator's earlier subtasks, or none. Of a source or a
  /// sink, only the first subtask gets them.
  virtual void restore(std::span<const TaskState> /*states*/) {}
  /// Reads back one or more of the entries that `save` added.
  virtual void restore_entry(Deserializer& /*entries*/) {}
  /// That checkpoint is complete.
  virtual void commit(CheckpointId /*checkpoint*/) {}

  /// The lowest watermark that would fire something, for the job's status.
  virtual std::optional<Timestamp> waiting_for() const { return std::nullopt; }
  /// For its metrics. Each key counts by itself.
  virtual std::uint64_t open_windows() const { return 0; }
  /// Adds to its metrics, if it reads input or assigns times.
  virtual void measure_input(TaskMetrics& /*metrics*/) {}

  Timestamp alarm() const { return alarm_; }
  /// Whether downstream operators should stop waiting for this one's watermark.
  bool idle() const { return idle_; }

 protected:
  /// For an operator whose port 1 takes its late records.
  template <class T>
  void set_aside_as_late(Record<T>&& record) {
    ++counters_.late;
    typed<T>(outputs_[1]).push(std::move(record));
  }

  const OperatorContext& context_;
  Outputs& outputs_;
  Counters& counters_;
  Timestamp alarm_ = Timestamp::max();
  bool idle_ = false;
};

using OperatorFactory = std::function<std::unique_ptr<Operator>(const OperatorSetup&)>;

/// A factory that gives each subtask, in each attempt, its own copies of `arguments`.
template <std::derived_from<Operator> Concrete, class... Arguments>
OperatorFactory operator_factory(Arguments... arguments) {
  return [... arguments = std::move(arguments)](const OperatorSetup& setup) -> std::unique_ptr<Operator> {
    return std::make_unique<Concrete>(setup, arguments...);
  };
}

}  // namespace flow
