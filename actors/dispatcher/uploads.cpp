#include "actors/dispatcher/uploads.hpp"

#include <caf/make_message.hpp>

#include "messages/actor_interfaces.hpp"

namespace flow {

caf::message Uploads::begin(const caf::actor_addr& client, const OfferExecutable& offer) try {
  abandon(client);
  if (cache_.has(offer.executable)) return caf::make_message(ExecutableStored{});
  if (arrivals_.size() == most_at_once) return caf::make_message(Refusal{"too many executables are on their way in"});
  arrivals_.try_emplace(client, cache_, offer.executable);
  return caf::make_message(RequestChunk{offer.executable});
} catch (const std::exception& error) {
  return caf::make_message(Refusal{error.what()});
}

caf::message Uploads::add(const caf::actor_addr& client, const Chunk& chunk) try {
  ExecutableCache::Arrival& arrival = arrivals_.at(client);
  if (!arrival.add(chunk.bytes)) return caf::make_message(RequestChunk{arrival.executable(), arrival.received()});
  abandon(client);
  return caf::make_message(ExecutableStored{});
} catch (const std::exception& error) {
  abandon(client);
  return caf::make_message(Refusal{error.what()});
}

caf::message Uploads::serve(const RequestChunk& request) const try {
  return caf::make_message(Chunk{read_chunk(cache_.path_of(request.executable), request.offset)});
} catch (const std::exception& error) {
  return caf::make_message(Refusal{error.what()});
}

}  // namespace flow
