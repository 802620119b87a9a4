#include "libflow/operators/timestamp_operator.hpp"

#include <algorithm>

namespace flow {

TimestampOperatorBase::TimestampOperatorBase(const OperatorSetup& setup, const TimeAssignment& time)
    : Operator(setup), settings_(time.settings), stamper_(time.make_stamper(setup)) {
  if (stamper_->periodic()) next_periodic_ = context_.environment.clock.now() + settings_.interval;
  set_alarm();
}

void TimestampOperatorBase::stamp(std::uint32_t from) {
  if (outputs_[0].size() == from) return;
  stamper_->stamp(from, Timestamp::max());
  starved_since_.reset();
  idle_ = false;
  set_alarm();
}

Progress TimestampOperatorBase::on_alarm(Timestamp now, bool starved) {
  if (now >= next_periodic_) {
    next_periodic_ = now + settings_.interval;
    if (!idle_) stamper_->on_periodic(Timestamp::max());
  }
  // The idle clock starts only when the input has run dry, so time spent behind a stalled sink does not count.
  if (starved && settings_.idle_after) {
    starved_since_ = starved_since_.value_or(now);
    idle_ = now - *starved_since_ >= *settings_.idle_after;
  }
  set_alarm();
  if (!starved) alarm_ = std::max(alarm_, now + Duration(1));
  return Progress::done;
}

void TimestampOperatorBase::set_alarm() {
  alarm_ = next_periodic_;
  if (!settings_.idle_after || idle_) return;
  alarm_ = std::min(alarm_, starved_since_ ? *starved_since_ + *settings_.idle_after : Timestamp::min());
}

}  // namespace flow
