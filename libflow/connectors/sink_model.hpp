#pragma once

// What lets the simulator run a sink of your own for real.

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "libflow/runtime/operator_context.hpp"

namespace flow {

template <class T>
class Sink;

/// Gives the rows that a reader of an output would see, in any order.
using RowReader = std::function<std::vector<std::string>(FileSystem&)>;

/// A sink for one simulated run. All nodes and attempts of the run share it, on one thread.
template <class T>
struct SinkModel {
  /// The sink, wired to a new model of its outside system. Null for the sink as it is, which must then reach the world
  /// only through `OperatorContext::environment`.
  std::shared_ptr<const Sink<T>> sink = {};
  /// Called when the run is over. If this is empty there is no model, and a file sink stands in.
  RowReader committed_rows = {};
};

/// The lines of all files in and below the folder, but for names that start with a dot.
RowReader lines_in(std::string folder);

/// In a simulation, throws an `Outage` if the subtask has crashed or its storage fails. Otherwise it does nothing.
void reach_outside(const OperatorContext& context);

/// Makes one call to an outside system. In a simulation, the request may be lost, or the reply after the call has had
/// its effect. So a destructor that uses this must catch the `Outage`.
template <class Call>
auto call_outside(const OperatorContext& context, Call call) {
  reach_outside(context);
  if constexpr (std::is_void_v<std::invoke_result_t<Call&>>) {
    call();
    reach_outside(context);
  } else {
    auto reply = call();
    reach_outside(context);
    return reply;
  }
}

}  // namespace flow
