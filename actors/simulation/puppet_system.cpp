#include "actors/simulation/puppet_system.hpp"

#include <caf/default_attachable.hpp>
#include <caf/system_messages.hpp>

namespace flow {

PuppetSystem::Config::Config() {
  set("scheduler.policy", caf::atom("testing"));
  set("logger.inline-output", true);
}

PuppetSystem::PuppetSystem()
    : coordinator_(static_cast<caf::scheduler::test_coordinator&>(system_.scheduler())),
      origin_(coordinator_.clock().now()) {}

PuppetSystem::~PuppetSystem() { coordinator_.clock().cancel_all(); }

bool PuppetSystem::fire_timer_by(std::chrono::nanoseconds limit) {
  const auto& timers = coordinator_.clock().schedule();
  return !timers.empty() && timers.begin()->first - origin_ <= limit && coordinator_.clock().trigger_timeout();
}

std::vector<PuppetSystem::Letter> PuppetSystem::take_letters() {
  std::vector<Letter> letters;
  for (auto& woken = coordinator_.jobs; !woken.empty(); woken.pop_front()) {
    auto& actor = static_cast<Puppet&>(*woken.front());
    // Takes over the reference that the coordinator was given.
    const caf::strong_actor_ptr handle(actor.ctrl(), false);
    if (has_ended(actor)) continue;
    if (!actor.getf(caf::abstract_actor::is_initialized_flag)) letters.push_back({handle, nullptr});
    const auto empty = [&](auto& queue) {
      while (!queue.empty()) {
        queue.inc_deficit(1);
        letters.push_back({handle, queue.take_front()});
      }
    };
    actor.mailbox().fetch_more();
    empty(actor.get_urgent_queue());
    empty(actor.get_normal_queue());
    // Only a blocked mailbox tells the coordinator of its next message.
    actor.mailbox().try_block();
  }
  return letters;
}

void PuppetSystem::handle(Puppet& actor, const Message& message) {
  if (message) {
    actor.activate(&thread_, *message);
  } else {
    actor.activate(&thread_);
  }
}

void PuppetSystem::kill(Puppet& actor) {
  actor.context(&thread_);
  actor.quit(caf::exit_reason::kill);
  actor.finalize();
}

PuppetSystem::Message PuppetSystem::cut_monitor(Puppet& watcher, Puppet& watched) {
  const caf::default_attachable::observe_token monitor{watcher.address(), caf::default_attachable::monitor};
  if (watched.detach(monitor) == 0) return nullptr;
  return caf::make_mailbox_element(nullptr, caf::make_message_id(), {},
                                   caf::down_msg{watched.address(), caf::exit_reason::remote_link_unreachable});
}

}  // namespace flow
