#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>

namespace flow {

enum class JobId : std::uint64_t {};
enum class TaskManagerId : std::uint64_t {};
/// An operator: its position among the vertices of the `JobGraph`.
enum class VertexId : std::uint32_t {};
/// Counts a job's checkpoints, from 1.
enum class CheckpointId : std::uint64_t {};
/// Counts a job's input splits, from 1.
enum class SplitId : std::uint32_t {};

constexpr std::size_t index_of(VertexId vertex) { return static_cast<std::size_t>(vertex); }

/// One deployment of a job. Messages from any other are stale, and ignored.
struct Attempt {
  JobId job{};
  std::uint32_t number = 0;

  friend auto operator<=>(const Attempt&, const Attempt&) = default;
};

/// One parallel instance of one operator.
struct TaskId {
  Attempt attempt;
  VertexId vertex{};
  std::uint32_t subtask = 0;

  friend auto operator<=>(const TaskId&, const TaskId&) = default;
};

/// The ordered stream from one subtask to another, along one edge of the `JobGraph`.
struct ChannelId {
  Attempt attempt;
  std::uint32_t edge = 0;
  std::uint32_t sender = 0;
  std::uint32_t receiver = 0;

  friend auto operator<=>(const ChannelId&, const ChannelId&) = default;
};

/// Where the network finds a JobManager or a TaskManager.
using Address = std::string;

/// Data that only its author, a source or a sink, understands.
using Bytes = std::string;

}  // namespace flow
