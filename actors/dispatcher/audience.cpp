#include "actors/dispatcher/audience.hpp"

namespace flow {

void Audience::admit(ClientActor client) {
  client_ = std::move(client);
  if (is_expected_) ticks_away_ = 0;
  for (const Printout& printout : unshown_) tell(printout.output);
}

void Audience::lose(const caf::actor_addr& client) {
  if (client_ == client) client_ = nullptr;
  go_on_if_gone();
}

void Audience::tick() {
  if (!client_ && ticks_away_ < most_ticks_away) ++ticks_away_;
  go_on_if_gone();
}

void Audience::dismiss() {
  client_ = nullptr;
  is_expected_ = false;
  ticks_away_ = most_ticks_away;
  go_on_if_gone();
}

void Audience::show(caf::actor printer, WorkerOutput output) {
  tell(output);
  unshown_.push_back({std::move(printer), std::move(output)});
  go_on_if_gone();
}

void Audience::note_shown() {
  if (unshown_.empty()) return;
  send_untyped(dispatcher_, unshown_.front().printer, OutputShown{});
  unshown_.pop_front();
}

void Audience::go_on_if_gone() {
  while (!client_ && ticks_away_ == most_ticks_away && !unshown_.empty()) {
    has_missed_rows_ |= is_expected_ && !unshown_.front().output.is_error;
    note_shown();
  }
}

}  // namespace flow
