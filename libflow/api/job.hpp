#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libflow/api/stream.hpp"

namespace flow {

/// What a source reads.
template <class T, class Time>
class SourceStream : public Stream<T, Time> {
 public:
  explicit SourceStream(const Stream<T, Time>& records) : Stream<T, Time>(records) {}

  SourceStream name(std::string name) const { return SourceStream(Stream<T, Time>::name(std::move(name))); }
  SourceStream parallelism(std::uint32_t subtasks) const {
    return SourceStream(Stream<T, Time>::parallelism(subtasks));
  }

  /// The rows that could not be read, under `--on-bad-record=reject`. Unless the job reads this stream, they are kept
  /// in its state folder.
  Stream<BadRecord> rejected() const { return Stream<BadRecord>(this->handle().port(1, round_robin<BadRecord>())); }
};

/// A topology. Building it runs nothing: pass it to `flow::run`, as often as you like.
class Job {
 public:
  /// The name and the job's own arguments, if it has any, name its state folder.
  explicit Job(std::string name = "job", std::vector<std::string> arguments = {}, Plan plan = {});

  /// `source` is `files<T>(...)`, `range(...)`, `generate(...)` or a `Source<T>` of your own.
  template <class From>
  auto read(From source) {
    return add_source<Untimed>(std::move(source), std::nullopt);
  }

  /// The same with `event_time(...)` or `ingestion_time()`, and a watermark for each split.
  template <class From>
  auto read(From source, const auto& strategy) {
    return add_source<Timed>(std::move(source), time_assignment<typename From::Value>(strategy));
  }

  const std::string& name() const { return name_; }
  const std::vector<std::string>& arguments() const { return arguments_; }
  const Plan& plan() const { return *plan_; }
  /// For a library that adds nodes of its own.
  const std::shared_ptr<Plan>& shared_plan() { return plan_; }

  /// The node that reads a source of any kind of batch.
  static Node source_node(std::shared_ptr<const AnySource> source, std::optional<TimeAssignment> time, Port records);

 private:
  template <class Time, class From>
  auto add_source(From source, std::optional<TimeAssignment> time) {
    static_assert(std::derived_from<From, AnySource>,
                  "flow: read needs a source. For files, name the record type: flow::files<Type>(path)");
    using T = typename From::Value;
    Node node =
        source_node(std::make_shared<const From>(std::move(source)), std::move(time), {.make_batch = make_batch<T>});
    return SourceStream<T, Time>(Stream<T, Time>(StreamHandle(plan_, std::move(node), round_robin<T>())));
  }

  std::string name_;
  std::vector<std::string> arguments_;
  std::shared_ptr<Plan> plan_;
};

}  // namespace flow
