#include "actors/background.hpp"

#include <caf/event_based_actor.hpp>

#include "libflow/runtime/record_error.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

void in_background(caf::actor_system& system, const Host& host, caf::strong_actor_ptr asker,
                   caf::strong_actor_ptr receiver, std::function<caf::message()> work) {
  auto run = [asker = std::move(asker), receiver = std::move(receiver),
              work = std::move(work)](caf::event_based_actor* self) {
    try {
      self->send(caf::actor_cast<caf::actor>(receiver), work());
    } catch (...) {
      const RecordError error = current_error();
      self->send(caf::actor_cast<caf::actor>(asker), StorageFailed{error.what(), error.blame().fault});
    }
  };
  if (host.has_threads) {
    system.spawn<caf::detached>(std::move(run));
  } else {
    system.spawn(std::move(run));
  }
}

}  // namespace flow
