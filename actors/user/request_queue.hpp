#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include <caf/message.hpp>

#include "actors/user/reply_box.hpp"
#include "actors/user/user_actor.hpp"

namespace flow {

/// One subtask's open requests to a user's actor, oldest first. The actor may answer in any order. Nothing here blocks.
class RequestQueue {
 public:
  /// After `oldest_answer` has returned null, `wake` is called as soon as there is news.
  RequestQueue(UserActor actor, std::function<void()> wake);
  RequestQueue(const RequestQueue&) = delete;
  RequestQueue& operator=(const RequestQueue&) = delete;
  ~RequestQueue();

  const UserActor& actor() const { return actor_; }
  bool empty() const { return answers_.empty(); }

  void send(caf::message request);

  /// Null if it has not come yet. Throws an `Error` if it is an error, or can no longer come.
  caf::message* oldest_answer();

  /// The same, and also an `Error` if the answer is anything but one `T`, which is called `expected` there.
  template <class T>
  T* oldest_answer_as(const char* expected) {
    caf::message* answer = oldest_answer();
    if (answer == nullptr) return nullptr;
    if (!answer->match_elements<T>()) refuse(*answer, expected);
    return &answer->get_mutable_as<T>(0);
  }

  /// Closes the oldest request. If its answer comes later, it is ignored.
  void pop();

 private:
  ReplyBox& box() const;
  void read_mail();
  void read(caf::mailbox_element& letter);
  bool bounced_off_exit(const caf::message& answer) const;
  [[noreturn]] void refuse(const caf::message& answer, const char* expected) const;

  UserActor actor_;
  caf::strong_actor_ptr box_;
  ReplyBox::Mail mail_;
  std::deque<std::optional<caf::message>> answers_;
  /// CAF takes a message with id 0 for one that wants no answer.
  std::uint64_t oldest_id_ = 1;
  /// Why no more answers can be expected.
  std::optional<std::string> fault_;
};

}  // namespace flow
