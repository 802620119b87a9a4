#pragma once

#include <deque>
#include <list>
#include <sstream>
#include <variant>
#include <vector>

#include <caf/event_based_actor.hpp>
#include <caf/send.hpp>

#include "actors/hosts/virtual_system.hpp"
#include "messages/actor_interfaces.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/memory_file_system.hpp"

namespace flow::test {

template <class Handle>
caf::strong_actor_ptr untyped(const Handle& actor) {
  return caf::actor_cast<caf::strong_actor_ptr>(actor);
}

/// Stands in for any actor: it keeps what it receives, and sends what the test tells it to.
class Probe {
 public:
  explicit Probe(VirtualSystem& system) : system_(system) {
    actor_ = untyped(system.system().spawn([this](caf::event_based_actor* self) -> caf::behavior {
      self->set_default_handler([this](caf::scheduled_actor*, caf::message_view& view) -> caf::result<caf::message> {
        inbox_.push_back(view.move_content_to_message());
        return caf::make_message();
      });
      // An actor without a handler would end at once.
      return {[](int) {}};
    }));
  }
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe() = default;

  template <class Handle = caf::strong_actor_ptr>
  Handle as() const {
    return caf::actor_cast<Handle>(actor_);
  }

  /// Only puts the message in the mailbox.
  template <class Message>
  void post(const caf::strong_actor_ptr& receiver, Message message) const {
    receiver->enqueue(actor_, caf::make_message_id(), caf::make_message(std::move(message)), nullptr);
  }

  /// Also lets all actors do what follows from it.
  template <class Message>
  void send(const caf::strong_actor_ptr& receiver, Message message) const {
    post(receiver, std::move(message));
    system_.settle();
  }

  /// Removes and returns the messages of that type, oldest first.
  template <class Message>
  std::vector<Message> take() {
    std::vector<Message> taken;
    inbox_.remove_if([&](const caf::message& message) { return copy_if_is<Message>(message, taken); });
    return taken;
  }

  template <class Message>
  Message take_one() {
    std::vector<Message> taken = take<Message>();
    REQUIRE(taken.size() == 1);
    return std::move(taken.front());
  }

  /// The same for all types of a variant, which shows their order.
  template <class Variant>
  std::vector<Variant> take_any() {
    std::vector<Variant> taken;
    [&]<class... Message>(std::type_identity<std::variant<Message...>>) {
      inbox_.remove_if([&](const caf::message& message) { return (copy_if_is<Message>(message, taken) || ...); });
    }(std::type_identity<Variant>());
    return taken;
  }

  bool has_mail() const { return !inbox_.empty(); }
  void forget_mail() { inbox_.clear(); }

 private:
  template <class Message, class Item>
  static bool copy_if_is(const caf::message& message, std::vector<Item>& copies) {
    if (!message.match_element<Message>(0)) return false;
    copies.emplace_back(message.get_as<Message>(0));
    return true;
  }

  VirtualSystem& system_;
  std::list<caf::message> inbox_;
  caf::strong_actor_ptr actor_;
};

/// Real actors and probes in virtual time. It ends them all when the test is over.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  ~Stage() {
    for (const caf::strong_actor_ptr& actor : actors_) stop(actor);
  }

  caf::actor_system& system() { return system_.system(); }
  const Host& host() const { return system_.host(); }
  void advance(Duration span) { system_.advance(span); }

  template <class Handle>
  caf::strong_actor_ptr adopt(const Handle& actor) {
    actors_.push_back(untyped(actor));
    system_.settle();
    return actors_.back();
  }

  Probe& probe() {
    Probe& probe = probes_.emplace_back(system_);
    adopt(probe.as());
    return probe;
  }

  /// A probe that the network finds there.
  Probe& probe_at(const Endpoint& endpoint) {
    Probe& published = probe();
    host().network->publish(endpoint, published.as());
    return published;
  }

  caf::strong_actor_ptr find(const Endpoint& endpoint) const {
    return host().network->find<caf::strong_actor_ptr>(endpoint);
  }

  void stop(const caf::strong_actor_ptr& actor) {
    caf::anon_send_exit(caf::actor_cast<caf::actor>(actor), caf::exit_reason::user_shutdown);
    system_.settle();
  }

 private:
  MemoryFileSystem files_;
  std::ostringstream output_;
  VirtualSystem system_{Timestamp::from_seconds(1'893'456'000), 1, files_, output_};
  std::deque<Probe> probes_;
  std::vector<caf::strong_actor_ptr> actors_;
};

/// The tasks that some orders or reports are about.
template <class Message>
std::vector<TaskId> tasks_of(const std::vector<Message>& messages) {
  std::vector<TaskId> tasks;
  tasks.reserve(messages.size());
  for (const Message& message : messages) tasks.push_back(message.task);
  return tasks;
}

}  // namespace flow::test
