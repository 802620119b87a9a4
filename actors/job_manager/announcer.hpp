#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "messages/job_details.hpp"

namespace flow {

/// Picks the findings that a job should warn of in its own output.
class Announcer {
 public:
  /// Call it once a `metrics_interval`. Gives each warning once it has lasted a few calls, and again only after it has
  /// been gone for ten minutes.
  std::vector<std::string> news_in(const JobDetails& job);

 private:
  struct Sighting {
    int count = 0;
    int calls_since = 0;
  };

  std::map<std::pair<Ailment, VertexId>, Sighting> sightings_;
};

}  // namespace flow
