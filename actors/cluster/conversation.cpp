#include "actors/cluster/conversation.hpp"

#include <caf/others.hpp>

namespace flow {

Conversation::Patience Conversation::for_up_to(Duration time) {
  return [end = steady_now() + time] { return steady_now() < end; };
}

Conversation::Conversation(caf::actor_system& system, Network& network, const Address& address)
    : self_(system), partner_(network.find<caf::actor>({address})) {
  if (partner_) self_->monitor(partner_);
}

caf::message Conversation::ask_for_any(caf::message question, const Patience& patience) {
  self_->send(partner_, std::move(question));
  std::optional<caf::message> answer;
  const auto take = [&](caf::message_view& view) -> caf::result<caf::message> {
    answer = view.move_content_to_message();
    return caf::message();
  };
  while (!answer) {
    if (!partner_) throw Outage("the connection to the JobManager was lost");
    if (!patience()) throw Outage("the JobManager does not answer");
    self_->receive([this](const caf::down_msg&) { partner_ = nullptr; }, caf::others >> take,
                   caf::after(std::chrono::milliseconds(200)) >> [] {});
  }
  if (answer->match_elements<Refusal>()) throw Error(answer->get_as<Refusal>(0).reason);
  if (answer->match_elements<CancellationFailure>()) throw Error(answer->get_as<CancellationFailure>(0).reason);
  return *answer;
}

}  // namespace flow
