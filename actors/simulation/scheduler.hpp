#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "actors/simulation/puppet_system.hpp"
#include "actors/simulation/setup.hpp"
#include "libflow/simulation/dice.hpp"
#include "libflow/simulation/incident.hpp"

namespace flow {

/// Runs the actors of many nodes on one thread, in virtual time. As in CAF, a message within a node is in its
/// receiver's mailbox at once, and those between two nodes share one ordered connection. The dice say how long each
/// message travels and how long it takes to handle, and so decide the order of everything else.
class Scheduler {
 public:
  using Time = std::chrono::nanoseconds;
  using Content = caf::type_erased_tuple;

  struct Hooks {
    /// Sees each message just before it is handled, with the nodes that it came from and to.
    std::function<void(const Content&, NodeId, NodeId)> on_arrival;
  };

  Scheduler(Dice& dice, const Costs& costs, Hooks hooks);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  caf::actor_system& system() { return puppets_.system(); }
  Time now() const { return puppets_.now(); }
  std::uint64_t messages_handled() const { return messages_handled_; }

  /// Calls `action` now. What it spawns or sends belongs to the node.
  void act_on(NodeId node, const std::function<void()>& action);
  void after(Time delay, std::function<void()> action);
  /// Does the next thing. Returns false if nothing is left to do by `deadline`.
  bool advance(Time deadline);

  /// The living ones, oldest first.
  std::vector<caf::actor_id> actors_on(NodeId node) const;
  caf::actor_id running() const { return running_->handle->id(); }
  /// Whether the running actor has been interrupted.
  bool interrupted() const { return static_cast<bool>(interruption_); }
  /// Ends the running actor's part in the world: nothing that it sends in this step leaves, and `crash` is called next.
  void interrupt(std::function<void()> crash) { interruption_ = std::move(crash); }
  /// The actors send nothing more. Their monitors hear of it after `silence`.
  void kill(const std::vector<caf::actor_id>& victims, Time silence);

  // Each of these three replaces an earlier one at the same place.
  void stall(caf::actor_id id, Time span);
  void partition(NodeId one, NodeId other, Time span);
  void slow_down(NodeId one, NodeId other, Time span);

  /// Loses the newest messages that are on their way from the node, or all of them.
  void lose_in_flight_from(NodeId node, bool all);
  /// Loses what is in flight, fires the monitors between the nodes, and makes all handles between them useless.
  void break_connection(NodeId one, NodeId other);
  /// The running actor has found `actor` anew, so it has a handle that works.
  void renew_handle(caf::actor_id actor);

 private:
  using Message = PuppetSystem::Message;

  struct Mail {
    Message message;
    NodeId from = 0;
    bool renews_handle = true;
  };

  struct Actor {
    caf::strong_actor_ptr handle;
    NodeId node = 0;
    std::deque<Mail> mailbox = {};
    bool has_turn = false;
    Time stalled_until{};

    PuppetSystem::Puppet& puppet() const { return PuppetSystem::puppet_of(handle); }
  };

  struct InFlight {
    Time due{};
    Actor* receiver = nullptr;
    Mail mail;
  };

  /// One direction between two nodes.
  struct Connection {
    std::deque<InFlight> in_flight;
    Time held_until{};
    Time slow_until{};
  };

  using Sorter = std::function<void(Actor&, Message)>;

  void take_turn(Actor& actor);
  void plan_turn(Actor& actor);
  void deliver(Actor& receiver, Mail mail);

  /// Passes what has been sent to `sort`, and places the actors that have been spawned on the node.
  void collect(NodeId node, const Sorter& sort);
  void send_from(NodeId node);
  void send_only_down_messages_from(NodeId node, Time silence);
  void send(NodeId from, Actor& receiver, Message message);
  void deliver_due(Connection& connection);
  void lose_from(Connection& connection, std::size_t first);
  void fire_dead_monitors(Actor& holder);

  Dice& dice_;
  Costs costs_;
  Hooks hooks_;
  PuppetSystem puppets_;
  std::map<caf::actor_id, Actor> actors_;
  std::map<std::pair<NodeId, NodeId>, Connection> connections_;
  /// Holders and targets of handles that have outlived their connection.
  std::set<std::pair<caf::actor_id, caf::actor_id>> dead_handles_;
  /// Actions for the same time keep their order.
  std::multimap<Time, std::function<void()>> agenda_;
  Actor* running_ = nullptr;
  std::function<void()> interruption_;
  std::uint64_t messages_handled_ = 0;
};

}  // namespace flow
