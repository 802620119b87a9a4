#pragma once

#include <map>

#include <caf/actor_addr.hpp>
#include <caf/message.hpp>

#include "actors/storage/executable_cache.hpp"
#include "messages/dispatcher_messages.hpp"

namespace flow {

/// The Dispatcher's side of executables that come from clients and go to TaskManagers. Each call returns the answer.
class Uploads {
 public:
  static constexpr std::size_t most_at_once = 64;

  explicit Uploads(const ExecutableCache& cache) : cache_(cache) {}

  caf::message begin(const caf::actor_addr& client, const OfferExecutable& offer);
  caf::message add(const caf::actor_addr& client, const Chunk& chunk);
  void abandon(const caf::actor_addr& client) { arrivals_.erase(client); }
  caf::message serve(const RequestChunk& request) const;

 private:
  const ExecutableCache& cache_;
  std::map<caf::actor_addr, ExecutableCache::Arrival> arrivals_;
};

}  // namespace flow
