#include "actors/user/user_actor.hpp"

#include <caf/actor_system.hpp>

#include "libflow/error.hpp"

namespace flow {

std::string UserActor::name() const { return "actor " + std::to_string(actor_.id()); }

void UserActor::require_local() const {
  if (!actor_) throw Error("the actor's handle is empty\n  Spawn the actor before building the job.");
  if (actor_.node() != actor_.home_system().node()) {
    throw Error(name() + " is in another process\n  Give the job a local actor that delegates to it.");
  }
}

}  // namespace flow
