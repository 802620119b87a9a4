#pragma once

#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "actors/job_manager/split_queue.hpp"
#include "messages/job_graph.hpp"
#include "messages/origin.hpp"
#include "messages/status.hpp"

namespace flow {

/// Hands out the splits of all of a job's sources. Each call returns what is to be sent to readers.
class SplitDispatcher {
 public:
  using Notices = std::vector<std::variant<NextInputSplit, PendingFloorRose>>;

  explicit SplitDispatcher(const JobGraph& graph) : graph_(graph) {}

  Notices add(SplitsDiscovered discovered);
  Notices request(const TaskId& reader);

  std::optional<InputPlace> place_of(Origin origin) const;

 private:
  struct Source {
    std::optional<SplitQueue> queue;
    /// Readers that asked before the splits were discovered.
    std::vector<TaskId> waiting;
  };

  void serve(SplitQueue& queue, const TaskId& reader, Notices& notices) const;

  const JobGraph& graph_;
  std::map<VertexId, Source> sources_;
  /// Every split, in the order of their ids.
  std::vector<InputPlace> known_;
};

}  // namespace flow
