#include "libflow/state/timers.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace flow {
namespace {

/// The earliest few lie side by side. With much disorder a key has a dozen timers, and each node of a tree would be
/// another wait for memory.
class DeadlineSet {
 public:
  bool empty() const { return count_ == 0; }
  Deadline earliest() const { return empty() ? never : first_.front(); }

  void for_each(auto visit) const {
    std::ranges::for_each(std::span(first_).first(count_), visit);
    if (later_) std::ranges::for_each(*later_, visit);
  }

  void insert(Deadline due) {
    auto* const place = place_of(due);
    if (place != end() && *place == due) return;
    if (count_ == first_.size()) {
      if (!later_) later_ = std::make_unique<std::set<Deadline>>();
      later_->insert(place == end() ? due : first_.back());
      if (place == end()) return;
      --count_;
    }
    std::copy_backward(place, end(), end() + 1);
    *place = due;
    ++count_;
  }

  bool erase(Deadline due) {
    auto* const place = place_of(due);
    if (place == end()) return later_ && later_->erase(due) > 0;
    if (*place != due) return false;
    std::copy(place + 1, end(), place);
    --count_;
    if (later_ && !later_->empty()) first_[count_++] = later_->extract(later_->begin()).value();
    return true;
  }

 private:
  Deadline* end() { return first_.data() + count_; }
  Deadline* place_of(Deadline due) {
    return first_.data() + std::count_if(first_.data(), end(), [due](Deadline other) { return other < due; });
  }

  std::size_t count_ = 0;
  /// Has nothing unless `first_` is full.
  std::unique_ptr<std::set<Deadline>> later_;
  std::array<Deadline, 10> first_;
};

}  // namespace

struct Timers::Rest {
  /// Empty while there is room among the near ones.
  DeadlineSet event;
  DeadlineSet processing;

  DeadlineSet& in(TimeDomain domain) { return domain == TimeDomain::event ? event : processing; }
};

void Timers::DeleteRest::operator()(Rest* rest) const { delete rest; }

TimerList Timers::list() const {
  TimerList timers;
  for (const Deadline due : near_) {
    if (due) timers.push_back({due.time(), TimeDomain::event});
  }
  if (!rest_) return timers;
  for (const TimeDomain domain : {TimeDomain::event, TimeDomain::processing}) {
    rest_->in(domain).for_each([&](Deadline due) { timers.push_back({due.time(), domain}); });
  }
  return timers;
}

void Timers::set_all(const TimerList& timers) {
  for (const Timer timer : timers) set(timer);
}

Deadline Timers::earliest_in_rest(TimeDomain domain) const { return rest_->in(domain).earliest(); }

void Timers::set_in_rest(Timer timer) {
  if (!rest_) rest_.reset(new Rest);
  rest_->in(timer.domain).insert(timer.time);
}

bool Timers::erase_in_rest(Timer timer) {
  const bool erased = rest_->in(timer.domain).erase(timer.time);
  shrink();
  return erased;
}

void Timers::shrink() {
  for (Deadline& slot : near_) {
    if (!slot && !rest_->event.empty()) rest_->event.erase(slot = rest_->event.earliest());
  }
  if (rest_->event.empty() && rest_->processing.empty()) rest_.reset();
}

}  // namespace flow
