#include "actors/user/request_queue.hpp"

#include <caf/actor_system.hpp>
#include <caf/default_attachable.hpp>
#include <caf/make_actor.hpp>
#include <caf/system_messages.hpp>
#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

caf::strong_actor_ptr make_reply_box(caf::actor_system& system, std::function<void()> wake) {
  caf::actor_config config;
  return caf::make_actor<ReplyBox, caf::strong_actor_ptr>(system.next_actor_id(), system.node(), &system, config,
                                                          std::move(wake));
}

}  // namespace

RequestQueue::RequestQueue(UserActor actor, std::function<void()> wake)
    : actor_(std::move(actor)), box_(make_reply_box(actor_.handle().home_system(), std::move(wake))) {
  actor_.handle()->attach(caf::default_attachable::make_monitor(actor_.handle().address(), box_->address()));
}

RequestQueue::~RequestQueue() {
  actor_.handle()->detach(caf::default_attachable::observe_token{box_->address(), caf::default_attachable::monitor});
  box().close();
}

void RequestQueue::send(caf::message request) {
  const caf::message_id id = caf::make_message_id(oldest_id_ + answers_.size());
  answers_.emplace_back();
  // With no execution unit, the actor runs on its own system's scheduler.
  actor_.handle()->enqueue(box_, id, std::move(request), nullptr);
}

caf::message* RequestQueue::oldest_answer() {
  std::optional<caf::message>& answer = answers_.front();
  if (!answer) read_mail();
  if (!answer && fault_) throw Error(*fault_);
  if (!answer) return nullptr;
  if (answer->match_elements<caf::error>()) {
    throw Error(fmt::format("{} answered with an error: {}", actor_.name(),
                            box_->home_system->render(answer->get_as<caf::error>(0))));
  }
  return &*answer;
}

void RequestQueue::pop() {
  answers_.pop_front();
  ++oldest_id_;
}

ReplyBox& RequestQueue::box() const { return static_cast<ReplyBox&>(*box_->get()); }

void RequestQueue::read_mail() {
  box().take(mail_);
  for (const caf::mailbox_element_ptr& letter : mail_) read(*letter);
  mail_.clear();
}

void RequestQueue::read(caf::mailbox_element& letter) {
  caf::message content = letter.move_content_to_message();
  if (letter.mid.is_response()) {
    const std::uint64_t id = letter.mid.request_id().integer_value();
    if (id < oldest_id_ || id - oldest_id_ >= answers_.size() || bounced_off_exit(content)) return;
    if (std::optional<caf::message>& answer = answers_[id - oldest_id_]; !answer) answer = std::move(content);
  } else if (content.match_elements<caf::down_msg>()) {
    const caf::error& reason = content.get_as<caf::down_msg>(0).reason;
    fault_ = fmt::format("{} ended while the job still needed it: {}", actor_.name(),
                         reason ? box_->home_system->render(reason) : "a normal exit");
  } else if (!content.match_elements<caf::exit_msg>()) {
    fault_ = actor_.name() +
             " sent the job a message that is not an answer\n"
             "  Return the answer from the handler, or deliver it through a response promise.";
  }
}

// An exiting actor bounces its requests without saying why. Its `down_msg` follows, and does say.
bool RequestQueue::bounced_off_exit(const caf::message& answer) const {
  constexpr int exiting = caf::abstract_actor::is_shutting_down_flag | caf::abstract_actor::is_terminated_flag;
  return answer.match_elements<caf::error>() && answer.get_as<caf::error>(0) == caf::sec::request_receiver_down &&
         actor_.handle()->getf(exiting);
}

void RequestQueue::refuse(const caf::message& answer, const char* expected) const {
  throw Error(
      fmt::format("{} answered with {}, which is not {}\n"
                  "  Return exactly that type from the handler, or deliver it through a response promise.",
                  actor_.name(), answer.empty() ? "nothing" : caf::to_string(answer), expected));
}

}  // namespace flow
