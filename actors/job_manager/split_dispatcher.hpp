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
  using Notices = std::vector<std::variant<NextInputSplit, PendingSplitsChanged, RetireSplit>>;

  explicit SplitDispatcher(const JobGraph& graph) : graph_(graph) {}

  Notices add(SplitsDiscovered discovered);
  Notices request(const TaskId& reader);
  Notices note(const SplitEnded& news);

  std::optional<InputPlace> place_of(Origin origin) const;

 private:
  struct Source {
    /// A split that a reader has.
    struct Open {
      std::uint32_t reader;
      Timestamp floor;
    };

    std::optional<SplitQueue> queue;
    /// Readers that asked before the splits were discovered.
    std::vector<TaskId> waiting;
    ListingState listing;
    /// By their indexes, the splits that a record may still come from.
    std::map<std::uint32_t, SplitId> ids;
    std::uint32_t last_told = 0;

    /// Its splits are watched and read in turn. Only then are the next two kept.
    bool keeps_in_step = false;
    std::map<std::uint32_t, Open> open;
    /// The highest watermark of a split that has ended.
    Timestamp reached = Timestamp::min();

    PendingSplitsChanged news_for(const TaskId& reader) const;
  };

  void serve(Source& source, const TaskId& reader, Notices& notices) const;
  /// Tells up to `count` readers other than `except`, in rotation, what holds their time.
  void tell(Source& source, TaskId reader, std::uint32_t count, std::optional<std::uint32_t> except,
            Notices& notices) const;

  const JobGraph& graph_;
  std::map<VertexId, Source> sources_;
  std::map<SplitId, InputPlace> known_;
  std::uint32_t last_id_ = 0;
};

}  // namespace flow
