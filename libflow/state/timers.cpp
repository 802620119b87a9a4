#include "libflow/state/timers.hpp"

namespace flow {

TimerList Timers::list() const {
  TimerList timers;
  for (const Deadline due : near_) {
    if (due) timers.push_back({due.time(), TimeDomain::event});
  }
  if (!rest_) return timers;
  for (const TimeDomain domain : {TimeDomain::event, TimeDomain::processing}) {
    for (const Deadline due : rest_->in(domain)) timers.push_back({due.time(), domain});
  }
  return timers;
}

void Timers::set_all(const TimerList& timers) {
  for (const Timer timer : timers) set(timer);
}

void Timers::set_in_rest(Timer timer) { rest().in(timer.domain).insert(timer.time); }

bool Timers::erase_in_rest(Timer timer) {
  const bool erased = rest_->in(timer.domain).erase(timer.time) > 0;
  shrink();
  return erased;
}

void Timers::clear_rest() {
  rest_->event.clear();
  rest_->processing.clear();
  shrink();
}

Timers::Rest& Timers::rest() {
  if (!rest_) rest_ = std::make_unique<Rest>();
  return *rest_;
}

void Timers::shrink() {
  for (Deadline& slot : near_) {
    if (!slot && !rest_->event.empty()) slot = rest_->event.extract(rest_->event.begin()).value();
  }
  if (rest_->event.empty() && rest_->processing.empty() && !rest_->processing_booking) rest_.reset();
}

}  // namespace flow
