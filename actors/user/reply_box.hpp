#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include <caf/mailbox_element.hpp>
#include <caf/monitorable_actor.hpp>

namespace flow {

/// The sender of a subtask's requests to a user's actor: an address that only keeps its mail, and is never scheduled.
///
/// A real actor would not do. CAF runs a message's receiver on its sender's scheduler, so two actor systems whose
/// actors talk directly lend each other threads, and the first to shut down can take the other's actors with it.
class ReplyBox final : public caf::monitorable_actor {
 public:
  using Mail = std::vector<caf::mailbox_element_ptr>;

  /// `wake` is called when mail comes to an empty box.
  ReplyBox(caf::actor_config& config, std::function<void()> wake);

  using caf::monitorable_actor::enqueue;
  void enqueue(caf::mailbox_element_ptr letter, caf::execution_unit*) override;

  /// Empties the box into `mail`, which must be empty.
  void take(Mail& mail);
  /// Drops all mail from now on, and ends as an actor would. After this, `wake` is never called.
  void close();

 private:
  std::mutex mutex_;
  Mail mail_;
  /// Empty once closed.
  std::function<void()> wake_;
};

}  // namespace flow
