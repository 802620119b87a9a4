#pragma once

#include <optional>
#include <utility>

#include <caf/actor_cast.hpp>
#include <caf/actor_system.hpp>
#include <caf/typed_event_based_actor.hpp>

namespace flow {

/// Runs a plain class as an actor. `State` has an `Interface`, takes `Interface::pointer` first in its constructor,
/// and has a `start()` that returns its behavior. It is destroyed on exit, which lets go of every handle it holds:
/// CAF cannot shut down while actors hold each other.
template <class State>
class PlainActor : public State::Interface::base {
 public:
  template <class... Arguments>
  explicit PlainActor(caf::actor_config& config, Arguments&&... arguments)
      : State::Interface::base(config), state_(std::in_place, this, std::forward<Arguments>(arguments)...) {}

  typename State::Interface::behavior_type make_behavior() override { return state_->start(); }
  void on_exit() override { state_.reset(); }

 private:
  std::optional<State> state_;
};

/// The sender of the message that is being handled.
template <class Handle>
Handle sender_as(caf::local_actor* self) {
  return caf::actor_cast<Handle>(self->current_sender());
}

/// For a message or a receiver whose type is not known here. The receiver may be empty.
template <class Handle, class Message>
void send_untyped(caf::local_actor* self, const Handle& receiver, Message message) {
  if (const auto actor = caf::actor_cast<caf::strong_actor_ptr>(receiver))
    actor->enqueue(self->ctrl(), caf::make_message_id(), caf::make_message(std::move(message)), self->context());
}

/// Sends to the sender of the message that is being handled.
template <class Message>
void answer_sender(caf::local_actor* self, Message message) {
  send_untyped(self, self->current_sender(), std::move(message));
}

/// A handler for a message that means nothing in the actor's present phase.
template <class Message>
inline constexpr auto ignore = [](const Message&) {};

}  // namespace flow
