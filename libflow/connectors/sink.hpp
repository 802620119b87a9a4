#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "libflow/connectors/sink_model.hpp"
#include "libflow/runtime/operator_context.hpp"
#include "libflow/runtime/typed_batch.hpp"
#include "messages/checkpoint.hpp"

namespace flow {

/// How long a sink's output lasts, which decides whether the same command resumes its job.
enum class OutputLife : std::uint8_t {
  /// It is shown or passed on, and cannot be taken back.
  fleeting,
  /// It is gone with the process, so a job that has any starts afresh.
  in_process,
  durable,
};

/// What the job needs to know of a sink before it opens it.
struct SinkTraits {
  /// The operator's default name.
  std::string name = "sink";
  /// Where the records go, for the job's summary.
  std::string destination = {};
  /// Whether its calls may block. Each of its subtasks then has a thread of its own.
  bool blocking = true;
  /// Whether one subtask must take all records.
  bool single = false;
  /// If it writes files: their folder.
  std::optional<std::string> folder = {};
  /// A sink that commits in two phases cannot be `fleeting`.
  OutputLife life = OutputLife::fleeting;
  /// Whether its records are meant for the process that the user started. Output that is `in_process` always is.
  bool tied_to_process = false;
};

/// Writes for one subtask, in two phases. What it has prepared must outlast it: another may have to commit that.
class AnySinkWriter {
 public:
  virtual ~AnySinkWriter() = default;

  /// No more records are at hand for now.
  virtual void flush() {}
  /// Whether all that was written has arrived. `prepare` waits for this, which is asked again after
  /// `OperatorContext::wake`.
  virtual bool delivered() { return true; }
  /// Makes what was written since the last call durable but not visible, and returns what `commit` needs.
  /// If that is empty, there is no commit.
  virtual Bytes prepare(const CheckpointOrder& /*checkpoint*/) { return {}; }
  /// Publishes what was prepared. Doing so twice must do no harm.
  virtual void commit(const Bytes& /*prepared*/) {}
  /// Called on the first subtask before the job runs, with all that the restored checkpoint has prepared, if any. Some
  /// of that may be committed already. Whatever else earlier attempts have left can be dropped.
  virtual void recover(std::span<const Bytes> prepared) {
    for (const Bytes& each : prepared) commit(each);
  }
};

/// What `Sink::open` returns. Its subtask calls it from one thread at a time.
template <class T>
class SinkWriter : public AnySinkWriter {
 public:
  /// Takes records from the front, by moving if it likes, and returns how many. The rest are offered again shortly,
  /// or after `OperatorContext::wake`.
  virtual std::size_t write(std::span<Record<T>> records) = 0;
};

/// A description of an output. All subtasks share it, so its methods must be safe to call at the same time.
template <class T>
class Sink {
 public:
  virtual ~Sink() = default;

  virtual SinkTraits traits() const = 0;
  /// Every sink is opened before the job reads its first record.
  virtual std::unique_ptr<SinkWriter<T>> open(const OperatorContext& context) const = 0;
  /// Called anew for each simulated run.
  virtual SinkModel<T> model() const { return {}; }
};

}  // namespace flow
