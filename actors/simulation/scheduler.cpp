#include "actors/simulation/scheduler.hpp"

#include <algorithm>
#include <memory>

#include "messages/actor_interfaces.hpp"

namespace flow {
namespace {

/// One message in this many takes this many times longer, as when a thread loses its core.
constexpr int hiccup = 30;
constexpr int slowdown = 200;

template <class Type>
bool holds(const PuppetSystem::Message& message) {
  return message && message->content().match_elements<Type>();
}

caf::actor_id sender_of(const PuppetSystem::Message& message) {
  return message && message->sender ? message->sender->id() : caf::invalid_actor_id;
}

}  // namespace

Scheduler::Scheduler(Dice& dice, const Costs& costs, Hooks hooks)
    : dice_(dice), costs_(costs), hooks_(std::move(hooks)) {}

Scheduler::~Scheduler() {
  for (auto& [id, actor] : actors_) {
    if (!PuppetSystem::has_ended(actor.puppet())) puppets_.kill(actor.puppet());
  }
  puppets_.take_letters();
}

void Scheduler::act_on(NodeId node, const std::function<void()>& action) {
  action();
  send_from(node);
}

void Scheduler::after(Time delay, std::function<void()> action) { agenda_.emplace(now() + delay, std::move(action)); }

bool Scheduler::advance(Time deadline) {
  const Time next = agenda_.empty() ? Time::max() : agenda_.begin()->first;
  if (puppets_.fire_timer_by(std::min(next, deadline))) {
    for (auto& [receiver, message] : puppets_.take_letters()) {
      Actor& actor = actors_.at(receiver->id());
      const auto sender = actors_.find(sender_of(message));
      send(sender == actors_.end() ? actor.node : sender->second.node, actor, std::move(message));
    }
    return true;
  }
  if (next > deadline) return false;
  puppets_.move_clock_to(next);
  agenda_.extract(agenda_.begin()).mapped()();
  return true;
}

void Scheduler::take_turn(Actor& actor) {
  actor.has_turn = actor.stalled_until <= now();
  if (!actor.has_turn) return;
  if (PuppetSystem::has_ended(actor.puppet())) return actor.mailbox.clear();
  const Mail mail = std::move(actor.mailbox.front());
  actor.mailbox.pop_front();

  running_ = &actor;
  if (mail.renews_handle) renew_handle(sender_of(mail.message));
  if (mail.message) hooks_.on_arrival(mail.message->content(), mail.from, actor.node);
  puppets_.handle(actor.puppet(), mail.message);
  ++messages_handled_;
  running_ = nullptr;

  if (interrupted()) {
    send_only_down_messages_from(actor.node, Time(0));
    std::exchange(interruption_, nullptr)();
  } else {
    send_from(actor.node);
  }
  fire_dead_monitors(actor);
  actor.has_turn = false;
  plan_turn(actor);
}

void Scheduler::plan_turn(Actor& actor) {
  if (actor.mailbox.empty() || std::exchange(actor.has_turn, true)) return;
  const auto other_cost = [this] {
    return dice_.one_in(hiccup) ? hiccup * costs_.other_message : costs_.other_message;
  };
  const Time cost = holds<Step>(actor.mailbox.front().message) ? costs_.work : other_cost();
  after(dice_.up_to(cost), [this, &actor] { take_turn(actor); });
}

void Scheduler::deliver(Actor& receiver, Mail mail) {
  const auto urgent = [](const Mail& other) { return !other.message || other.message->is_high_priority(); };
  const auto place = urgent(mail) ? std::ranges::find_if_not(receiver.mailbox, urgent) : receiver.mailbox.end();
  receiver.mailbox.insert(place, std::move(mail));
  plan_turn(receiver);
}

void Scheduler::collect(NodeId node, const Sorter& sort) {
  for (auto& [receiver, message] : puppets_.take_letters()) {
    auto known = actors_.find(receiver->id());
    if (known == actors_.end()) known = actors_.emplace(receiver->id(), Actor{receiver, node}).first;
    sort(known->second, std::move(message));
  }
}

void Scheduler::send_from(NodeId node) {
  collect(node, [&](Actor& receiver, Message message) { send(node, receiver, std::move(message)); });
}

void Scheduler::send_only_down_messages_from(NodeId node, Time silence) {
  collect(node, [&](Actor& receiver, Message message) {
    if (!holds<caf::down_msg>(message)) return;
    // An interrupted actor may have gone on to end in good order.
    message->content().get_mutable_as<caf::down_msg>(0).reason = caf::exit_reason::kill;
    if (silence == Time(0)) return send(node, receiver, std::move(message));
    const auto mail = std::make_shared<Mail>(std::move(message), node);
    after(silence, [this, &receiver, mail] { deliver(receiver, std::move(*mail)); });
  });
}

void Scheduler::send(NodeId from, Actor& receiver, Message message) {
  if (from == receiver.node || !message) return deliver(receiver, {std::move(message), from});
  if (dead_handles_.contains({sender_of(message), receiver.handle->id()}) && !holds<caf::down_msg>(message)) return;
  Connection& connection = connections_[{from, receiver.node}];
  const Time transit = dice_.up_to(connection.slow_until > now() ? slowdown * costs_.transit : costs_.transit);
  connection.in_flight.push_back({now() + transit, &receiver, {std::move(message), from}});
  after(transit, [this, &connection] { deliver_due(connection); });
}

void Scheduler::deliver_due(Connection& connection) {
  if (connection.held_until > now()) return;
  for (auto& queue = connection.in_flight; !queue.empty() && queue.front().due <= now(); queue.pop_front()) {
    deliver(*queue.front().receiver, std::move(queue.front().mail));
  }
}

std::vector<caf::actor_id> Scheduler::actors_on(NodeId node) const {
  std::vector<caf::actor_id> living;
  for (const auto& [id, actor] : actors_) {
    if (actor.node == node && !PuppetSystem::has_ended(actor.puppet())) living.push_back(id);
  }
  return living;
}

void Scheduler::kill(const std::vector<caf::actor_id>& victims, Time silence) {
  for (const caf::actor_id id : victims) {
    const Actor& victim = actors_.at(id);
    puppets_.kill(victim.puppet());
    send_only_down_messages_from(victim.node, silence);
  }
}

void Scheduler::stall(caf::actor_id id, Time span) {
  Actor& actor = actors_.at(id);
  actor.stalled_until = now() + span;
  after(span, [this, &actor] { plan_turn(actor); });
}

void Scheduler::partition(NodeId one, NodeId other, Time span) {
  for (Connection* connection : {&connections_[{one, other}], &connections_[{other, one}]}) {
    connection->held_until = now() + span;
    after(span, [this, connection] { deliver_due(*connection); });
  }
}

void Scheduler::slow_down(NodeId one, NodeId other, Time span) {
  connections_[{one, other}].slow_until = connections_[{other, one}].slow_until = now() + span;
}

void Scheduler::lose_in_flight_from(NodeId node, bool all) {
  for (auto& [ends, connection] : connections_) {
    if (ends.first == node) lose_from(connection, all ? 0 : dice_.between<std::size_t>(0, connection.in_flight.size()));
  }
}

/// A down message stands for the receiving node's own timeout, which nothing can lose.
void Scheduler::lose_from(Connection& connection, std::size_t first) {
  auto& queue = connection.in_flight;
  const auto lost = [](const InFlight& flight) { return !holds<caf::down_msg>(flight.mail.message); };
  queue.erase(std::remove_if(queue.begin() + static_cast<std::ptrdiff_t>(first), queue.end(), lost), queue.end());
  after(Time(0), [this, &connection] { deliver_due(connection); });
}

void Scheduler::break_connection(NodeId one, NodeId other) {
  for (const auto& [here, there] : {std::pair(one, other), std::pair(other, one)}) {
    lose_from(connections_[{here, there}], 0);
    const std::vector<caf::actor_id> targets = actors_on(there);
    for (const caf::actor_id id : actors_on(here)) {
      Actor& holder = actors_.at(id);
      for (const caf::actor_id target : targets) dead_handles_.emplace(id, target);
      fire_dead_monitors(holder);
      // A message that came before the break carries a handle from before it.
      for (Mail& mail : holder.mailbox) mail.renews_handle &= mail.from != there;
    }
  }
}

/// A monitor fires even if it is set on the handle only after the break.
void Scheduler::fire_dead_monitors(Actor& holder) {
  const caf::actor_id id = holder.handle->id();
  for (auto dead = dead_handles_.lower_bound({id, 0}); dead != dead_handles_.end() && dead->first == id; ++dead) {
    const Actor& target = actors_.at(dead->second);
    Message down = PuppetSystem::cut_monitor(holder.puppet(), target.puppet());
    if (down) deliver(holder, {.message = std::move(down), .from = target.node});
  }
}

void Scheduler::renew_handle(caf::actor_id actor) {
  if (running_ != nullptr) dead_handles_.erase({running_->handle->id(), actor});
}

}  // namespace flow
