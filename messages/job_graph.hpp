#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "messages/ids.hpp"

namespace flow {

enum class VertexKind : std::uint8_t { source, transformation, sink };

struct JobVertex {
  /// Unique in the job.
  std::string name;
  VertexKind kind = VertexKind::transformation;
  std::uint32_t parallelism = 1;
  /// Its subtasks may block, on files or in a user's callback, so each gets a thread of its own.
  bool blocking = false;
  /// For a source: the readers of one group keep their watermarks close to each other.
  std::optional<std::string> alignment_group = {};
  /// Its parallelism is not its own, but the job's or its input's.
  bool scales = false;

  friend bool operator==(const JobVertex&, const JobVertex&) = default;
};
BOOST_DESCRIBE_STRUCT(JobVertex, (), (name, kind, parallelism, blocking, alignment_group, scales))

enum class Distribution : std::uint8_t {
  /// Subtask n sends to subtask n.
  pointwise,
  all_to_all,
};

struct JobEdge {
  VertexId from{};
  /// Which of the sender's outputs: 0 is the main one.
  std::uint32_t port = 0;
  VertexId to{};
  Distribution distribution = Distribution::pointwise;
  /// It is pointwise whenever both ends have the same parallelism.
  bool forward = false;

  friend bool operator==(const JobEdge&, const JobEdge&) = default;
};
BOOST_DESCRIBE_STRUCT(JobEdge, (), (from, port, to, distribution, forward))

/// A job's shape, without its code. Every edge points to a later vertex.
struct JobGraph {
  std::string name;
  /// The name under which TaskManagers find the code.
  std::string program;
  std::vector<JobVertex> vertices;
  std::vector<JobEdge> edges;
  /// The job's, which the vertices that scale follow.
  std::uint32_t parallelism = 1;
  /// The name of the zone in which it shows times.
  std::string time_zone = "UTC";

  const JobVertex& operator[](VertexId vertex) const { return vertices.at(index_of(vertex)); }
  friend bool operator==(const JobGraph&, const JobGraph&) = default;
};
BOOST_DESCRIBE_STRUCT(JobGraph, (), (name, program, vertices, edges, parallelism, time_zone))

}  // namespace flow
