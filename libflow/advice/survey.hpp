#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libflow/advice/disorder_meter.hpp"
#include "libflow/advice/epoch_unit.hpp"
#include "libflow/advice/time_column.hpp"

namespace flow::advice {

struct Question {
  ExaminedInput input;
  /// As `find_time_column` takes it.
  std::string time_column;
  /// Tumbling windows, if lateness is to go by any.
  std::shared_ptr<const WindowGrid> windows = {};
  /// To try besides the usual ones.
  std::vector<Duration> delays = {};
};

/// What a survey needs of its program, since the library has no threads.
struct Workforce {
  /// Calls `work` with each number below `count`, perhaps all at once, and waits for that. `work` does not throw.
  std::function<void(std::size_t count, const std::function<void(std::size_t)>& work)> run;
  /// Lets a moment pass, when a split has nothing yet.
  std::function<void()> wait;
};

/// One pass over the times of an input.
class Survey {
 public:
  /// Reads all, on up to `context.parallelism` workers, and keeps references to its arguments.
  /// Throws the `Error` of the first split that has one.
  Survey(const Question& question, const OperatorContext& context, const Workforce& workforce);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;

  const std::vector<Duration>& delays() const { return delays_; }
  const TimeColumn& column() const { return column_; }
  const EpochNumbers& numbers() const { return numbers_; }
  const Findings& findings() const { return findings_; }
  /// Whether most of the first times are ahead of the clock. They are then measured as if they were not.
  bool is_ahead_of_clock() const { return is_ahead_of_clock_; }
  /// Why the first of the rejected rows was.
  const std::string& first_rejection() const { return first_rejection_; }
  /// Such as `orders.csv:12`.
  std::string describe(const Sightings::Place& place) const;

 private:
  struct Worker;
  struct Queue;

  void read_all();
  void work(Worker& worker, Queue& queue) const;
  void read(RecordReader& reader, Worker& worker, const Queue& queue) const;

  const OperatorContext& context_;
  const Workforce& workforce_;
  std::shared_ptr<const WindowGrid> windows_;
  std::vector<Duration> delays_;
  TimeColumn column_;
  EpochNumbers numbers_;
  bool is_ahead_of_clock_ = false;
  std::shared_ptr<const RecordInput> records_;
  std::vector<Bytes> splits_;
  Findings findings_;
  std::string first_rejection_;
};

}  // namespace flow::advice
