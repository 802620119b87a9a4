#pragma once

#include <string>
#include <utility>

#include "libflow/api/stream.hpp"
#include "libflow/connectors/file_sink.hpp"

namespace flow {

/// Adds a sink for records that the job does not read, but that must not be lost.
template <class T>
void keep_in_state_folder(Plan& plan, Connection input, const std::string& name, const std::string& folder,
                          Format format) {
  Node node = sink_node<T>(
      std::make_shared<FileSink<T>>(FileOutput{.folder = folder, .format = format, .in_state_folder = true}));
  node.kind = name;
  node.inputs = {std::move(input)};
  plan.add(std::move(node));
}

template <class T>
Port late_port() {
  return {.make_batch = make_batch<T>,
          .role = OutputRole::late,
          .keep = [](Plan& plan, VertexId from, std::uint32_t port, const std::string& folder) {
            keep_in_state_folder<T>(plan, {from, port}, *plan[from].name + "-late", folder, Format::json_lines);
          }};
}

/// The results of an operator for which records of type `In` can come too late.
template <class T, class In>
class StreamWithLate : public TimedStream<T> {
 public:
  explicit StreamWithLate(const TimedStream<T>& results) : TimedStream<T>(results) {}

  StreamWithLate name(std::string name) const { return StreamWithLate(TimedStream<T>::name(std::move(name))); }
  StreamWithLate parallelism(std::uint32_t subtasks) const {
    return StreamWithLate(TimedStream<T>::parallelism(subtasks));
  }

  /// The records that came too late. Unless the job reads this stream, they are kept in its state folder.
  /// To drop them, write it to `discard()`.
  TimedStream<In> late() const { return TimedStream<In>(this->handle().port(1, round_robin<In>())); }
};

}  // namespace flow
