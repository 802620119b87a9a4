#pragma once

#include <compare>
#include <map>
#include <mutex>
#include <optional>

#include <caf/actor_cast.hpp>
#include <caf/actor_control_block.hpp>

#include "messages/ids.hpp"

namespace flow {

/// A JobManager or a TaskManager, or one of a TaskManager's subtasks.
struct Endpoint {
  Address address;
  std::optional<TaskId> task = {};

  friend auto operator<=>(const Endpoint&, const Endpoint&) = default;
};

/// How actors find each other. Messages hold addresses and never handles, so this is all that a host has to supply
/// to spread them over machines. Any thread may call it, and no call blocks.
class Network {
 public:
  virtual ~Network() = default;

  virtual void publish(const Endpoint& endpoint, caf::strong_actor_ptr actor) = 0;
  virtual void withdraw(const Endpoint& endpoint) = 0;

  /// Returns true if the actors at `address` can be found. If not, `asker` gets `Connected` when they can, or cannot.
  virtual bool connect(const Address& /*address*/, const caf::strong_actor_ptr& /*asker*/) { return true; }
  /// Where other processes connect to this one. Empty if they cannot.
  virtual Address own_address() const { return {}; }

  /// An empty handle if nothing can be reached there. What is sent to it is lost, as on a broken connection.
  template <class Handle>
  Handle find(const Endpoint& endpoint) {
    return caf::actor_cast<Handle>(look_up(endpoint));
  }

 private:
  virtual caf::strong_actor_ptr look_up(const Endpoint& endpoint) = 0;
};

/// For actors in one actor system.
class InProcessNetwork final : public Network {
 public:
  void publish(const Endpoint& endpoint, caf::strong_actor_ptr actor) override {
    const std::scoped_lock lock(mutex_);
    actors_[endpoint] = std::move(actor);
  }

  void withdraw(const Endpoint& endpoint) override {
    const std::scoped_lock lock(mutex_);
    actors_.erase(endpoint);
  }

 private:
  caf::strong_actor_ptr look_up(const Endpoint& endpoint) override {
    const std::scoped_lock lock(mutex_);
    const auto found = actors_.find(endpoint);
    return found == actors_.end() ? nullptr : found->second;
  }

  std::mutex mutex_;
  std::map<Endpoint, caf::strong_actor_ptr> actors_;
};

}  // namespace flow
