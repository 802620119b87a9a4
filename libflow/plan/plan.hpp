#pragma once

// A job as the API records it, before options are applied.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libflow/connectors/sink.hpp"
#include "libflow/connectors/source.hpp"
#include "libflow/runtime/operator.hpp"
#include "libflow/runtime/partitioner.hpp"
#include "messages/job_graph.hpp"

namespace flow {

class Plan;

enum class Routing : std::uint8_t {
  /// Subtask to subtask where the parallelism is equal, and otherwise through the partitioner.
  forward,
  partitioned,
  /// Partitioned, by something that is worth running even for a single receiver.
  combined,
  broadcast,
};

/// One output of a node, as the input of another.
struct Connection {
  VertexId from{};
  std::uint32_t port = 0;
  Routing routing = Routing::forward;
  PartitionerFactory make_partitioner = {};
  /// For what a combining partitioner sends in place of records.
  BatchPtr (*make_partials)(BatchLayout) = nullptr;
};

/// What a port's records are to the job's summary.
enum class OutputRole : std::uint8_t { results, late, rejected };

struct Port {
  BatchPtr (*make_batch)(BatchLayout) = nullptr;
  OutputRole role = OutputRole::results;
  /// The `SideOutput` that it serves, if any.
  std::shared_ptr<const void> tag = {};
  /// If the job does not read the port, this adds a sink that keeps its records in the given folder.
  std::function<void(Plan&, VertexId, std::uint32_t port, const std::string& folder)> keep = {};
};

/// How much of the watermark an operator can observe.
enum class TimeUse : std::uint8_t {
  /// It only passes watermarks on.
  none,
  /// It makes its own.
  replaces,
  /// Of several watermarks in a row, the last tells it all.
  latest_mark,
  every_mark,
};

struct Node {
  /// Such as `map`: the stem of its default name.
  std::string kind;
  OperatorFactory make_operator;
  std::vector<Connection> inputs = {};
  std::vector<Port> ports = {};
  TimeUse time_use = TimeUse::none;
  /// It assigns times, with no word on their disorder.
  bool needs_finite_input = false;
  std::shared_ptr<const AnySource> source = {};
  std::optional<std::string> alignment_group = {};
  std::optional<SinkTraits> sink = {};
  /// For a sink: a new model of it for a simulation, or else a file sink that writes to the given folder.
  std::function<Node(const std::string&)> stand_in = {};
  /// Only a model has this.
  RowReader committed_rows = {};
  /// One subtask must see all records.
  bool single = false;
  /// Its calls may block. Sources and sinks say so in their traits.
  bool blocking = false;
  std::optional<std::string> name = {};
  std::optional<std::uint32_t> parallelism = {};
};

class Plan {
 public:
  VertexId add(Node node);
  void set_name(VertexId vertex, std::string name);
  void set_parallelism(VertexId vertex, std::uint32_t parallelism);
  /// The vertex's port for a side output, which is added if it is new.
  std::uint32_t side_port(VertexId vertex, Port port);

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& operator[](VertexId vertex) const { return nodes_.at(index_of(vertex)); }

 private:
  std::vector<Node> nodes_;
};

/// Throws an `Error` unless it is from 1 to `max_parallelism`.
std::uint32_t checked_parallelism(std::uint32_t parallelism);

}  // namespace flow
