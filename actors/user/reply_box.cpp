#include "actors/user/reply_box.hpp"

#include <utility>

namespace flow {

ReplyBox::ReplyBox(caf::actor_config& config, std::function<void()> wake)
    : caf::monitorable_actor(config), wake_(std::move(wake)) {}

void ReplyBox::enqueue(caf::mailbox_element_ptr letter, caf::execution_unit*) {
  const std::scoped_lock lock(mutex_);
  if (!wake_) return;
  mail_.push_back(std::move(letter));
  // Under the lock: once the box is closed, the subtask's actor system may be gone.
  if (mail_.size() == 1) wake_();
}

void ReplyBox::take(Mail& mail) {
  const std::scoped_lock lock(mutex_);
  mail.swap(mail_);
}

void ReplyBox::close() {
  Mail unread;
  {
    const std::scoped_lock lock(mutex_);
    wake_ = nullptr;
    unread.swap(mail_);
  }
  cleanup(caf::error(), nullptr);
}

}  // namespace flow
