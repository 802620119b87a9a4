#pragma once

#include <list>

#include "actors/plain_actor.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

/// The Dispatcher's side of one job's Client. Workers wait until it has shown their output, also while it is cut off.
class Audience {
 public:
  /// After that the client counts as gone, and the job prints on without it.
  static constexpr int most_ticks_away = 60;

  Audience(caf::local_actor* dispatcher, bool is_expected)
      : dispatcher_(dispatcher), is_expected_(is_expected), ticks_away_(is_expected ? 0 : most_ticks_away) {}

  void admit(ClientActor client);
  void lose(const caf::actor_addr& client);
  void tick();
  /// The job has ended.
  void dismiss();

  template <class Message>
  void tell(const Message& message) const {
    send_untyped(dispatcher_, client_, message);
  }

  void show(caf::actor printer, WorkerOutput output);
  void note_shown();
  bool has_missed_rows() const { return has_missed_rows_; }

 private:
  struct Printout {
    caf::actor printer;
    WorkerOutput output;
  };

  void go_on_if_gone();

  caf::local_actor* dispatcher_;
  bool is_expected_;
  int ticks_away_;
  ClientActor client_;
  /// Oldest first.
  std::list<Printout> unshown_;
  bool has_missed_rows_ = false;
};

}  // namespace flow
