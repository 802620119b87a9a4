#pragma once

#include <concepts>
#include <string>

#include <boost/mp11/algorithm.hpp>
#include <caf/actor.hpp>
#include <caf/actor_cast.hpp>
#include <caf/typed_actor.hpp>

namespace flow {

/// A dynamically typed handle, or a typed one whose interface has these signatures among others.
template <class Handle, class... Signatures>
concept Handles = std::same_as<Handle, caf::actor> ||
                  (boost::mp11::mp_contains<typename Handle::signatures, Signatures>::value && ...);

/// An actor of the application's, whatever its interface and its actor system.
class UserActor {
 public:
  /// Throws an `Error` if the handle is empty, or stands for an actor in another process.
  template <class Handle>
  explicit UserActor(const Handle& handle) : actor_(caf::actor_cast<caf::actor>(handle)) {
    require_local();
  }

  const caf::actor& handle() const { return actor_; }
  /// Such as `actor 7`.
  std::string name() const;

 private:
  void require_local() const;

  caf::actor actor_;
};

}  // namespace flow
