#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/execution_unit.hpp>
#include <caf/scheduled_actor.hpp>
#include <caf/scheduler/test_coordinator.hpp>

namespace flow {

/// An actor system in which nothing happens by itself. Its owner takes every message out of CAF's mailboxes as soon as
/// it is sent, and decides whether and when it is handled. All that the simulator knows of CAF's insides is here.
class PuppetSystem final {
 public:
  using Puppet = caf::scheduled_actor;
  using Message = caf::mailbox_element_ptr;

  struct Letter {
    caf::strong_actor_ptr receiver;
    /// Null for an actor that has just been spawned.
    Message message;
  };

  PuppetSystem();
  PuppetSystem(const PuppetSystem&) = delete;
  PuppetSystem& operator=(const PuppetSystem&) = delete;
  /// Every actor must have ended.
  ~PuppetSystem();

  caf::actor_system& system() { return system_; }

  std::chrono::nanoseconds now() const { return coordinator_.clock().now() - origin_; }
  void move_clock_to(std::chrono::nanoseconds time) { coordinator_.clock().current_time = origin_ + time; }
  /// Moves the clock to the earliest delayed message and sends it. Returns false if none is due by `limit`.
  bool fire_timer_by(std::chrono::nanoseconds limit);

  /// All that was sent since the last call.
  std::vector<Letter> take_letters();
  /// A null message only starts the actor.
  void handle(Puppet& actor, const Message& message);
  /// Destroys the actor's state, and sends its monitors a down message.
  void kill(Puppet& actor);

  static Puppet& puppet_of(const caf::strong_actor_ptr& handle) { return static_cast<Puppet&>(*handle->get()); }
  static bool has_ended(const Puppet& actor) { return actor.getf(caf::abstract_actor::is_cleaned_up_flag); }
  /// If `watcher` monitors `watched`, ends that, and returns the down message that a lost connection would cause.
  static Message cut_monitor(Puppet& watcher, Puppet& watched);

 private:
  struct Config : caf::actor_system_config {
    Config();
  };

  /// Where CAF puts the actors that a running one wakes.
  struct Thread final : caf::execution_unit {
    using execution_unit::execution_unit;
    void exec_later(caf::resumable* actor) override { system().scheduler().enqueue(actor); }
  };

  Config config_;
  caf::actor_system system_{config_};
  Thread thread_{&system_};
  caf::scheduler::test_coordinator& coordinator_;
  caf::actor_clock::time_point origin_;
};

}  // namespace flow
