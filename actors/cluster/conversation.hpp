#pragma once

#include <functional>

#include <caf/scoped_actor.hpp>

#include "actors/cluster/cluster_node.hpp"
#include "libflow/error.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

/// Questions and answers, for a thread that may block.
class Conversation {
 public:
  /// Asked a few times a second while an answer is awaited.
  using Patience = std::function<bool()>;

  static Patience for_up_to(Duration time);

  /// With the actor that the network finds at `address` now.
  Conversation(caf::actor_system& system, Network& network, const Address& address);
  Conversation(ClusterNode& node, const Address& address) : Conversation(node.system(), node.network(), address) {}

  /// Throws an `Error` if the answer is a `Refusal`, and an `Outage` if there is none.
  caf::message ask_for_any(caf::message question, const Patience& patience);

  template <class Answer, class Question>
  Answer ask(Question question, const Patience& patience = for_up_to(usual_wait)) {
    const caf::message answer = ask_for_any(caf::make_message(std::move(question)), patience);
    return answer.match_elements<Answer>() ? answer.get_as<Answer>(0) : throw Error("the JobManager's answer is wrong");
  }

  static constexpr Duration usual_wait = std::chrono::seconds(30);

 private:
  caf::scoped_actor self_;
  /// Empty once it is gone.
  caf::actor partner_;
};

template <class Answer, class Question>
Answer ask(ClusterNode& node, const Address& address, Question question) {
  return Conversation(node, address).ask<Answer>(std::move(question));
}

}  // namespace flow
