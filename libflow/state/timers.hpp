#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include <boost/container/small_vector.hpp>
#include <boost/describe/class.hpp>

#include "libflow/state/deadline.hpp"
#include "libflow/types/prefetch.hpp"

namespace flow {

enum class TimeDomain : std::uint8_t { event, processing };

struct Timer {
  Timestamp time;
  TimeDomain domain = TimeDomain::event;

  friend bool operator==(const Timer&, const Timer&) = default;
};
BOOST_DESCRIBE_STRUCT(Timer, (), (time, domain))

using TimerList = boost::container::small_vector<Timer, 2>;

/// The timers of one key or one window, and when its operator's agenda will next look at it.
///
/// The agenda holds one entry for the earliest of them. Moving a timer later or deleting it touches no agenda: the
/// entry comes due, finds nothing to fire, and is made anew. Two event-time timers need no allocation.
class Timers {
 public:
  void set(Timer timer) {
    if (timer.domain == TimeDomain::event) {
      if (near_[0] == timer.time || near_[1] == timer.time) return;
      if (Deadline& slot = near_[near_[0] ? 1 : 0]; !slot) {
        slot = timer.time;
        return;
      }
    }
    set_in_rest(timer);
  }

  /// Returns whether there was such a timer.
  bool erase(Timer timer) {
    Deadline& slot = near_[near_[0] == timer.time ? 0 : 1];
    if (timer.domain == TimeDomain::processing || slot != timer.time) return rest_ && erase_in_rest(timer);
    slot = never;
    if (rest_) shrink();
    return true;
  }

  void clear() {
    near_ = {};
    rest_.reset();
  }

  bool empty() const { return !near_[0] && !near_[1] && !rest_; }

  Deadline earliest(TimeDomain domain) const {
    const Deadline first = domain == TimeDomain::event ? earlier(near_[0], near_[1]) : never;
    return rest_ ? earlier(first, earliest_in_rest(domain)) : first;
  }

  bool prefetch_owned() const {
    if (rest_) prefetch_bytes(rest_.get(), 3 * cache_line);
    return rest_ != nullptr;
  }

  TimerList list() const;
  void set_all(const TimerList& timers);

  /// Notes that the owner has something due. Returns whether that takes a new agenda entry.
  bool book(TimeDomain domain, Deadline due) {
    if (booking(domain) <= due) return false;
    set_booking(domain, due);
    return true;
  }

  /// Whether this agenda entry is the one in force.
  bool is_booked(Timer entry) const { return booking(entry.domain) == entry.time; }
  /// The entry in force has been taken from the agenda.
  void unbook(TimeDomain domain) { set_booking(domain, never); }

 private:
  struct Rest;
  struct DeleteRest {
    void operator()(Rest* rest) const;
  };

  Deadline booking(TimeDomain domain) const { return bookings_[static_cast<std::size_t>(domain)]; }
  void set_booking(TimeDomain domain, Deadline due) { bookings_[static_cast<std::size_t>(domain)] = due; }

  Deadline earliest_in_rest(TimeDomain domain) const;
  void set_in_rest(Timer timer);
  bool erase_in_rest(Timer timer);
  void shrink();

  std::array<Deadline, 2> near_;
  std::array<Deadline, 2> bookings_;
  /// Null unless it has timers.
  std::unique_ptr<Rest, DeleteRest> rest_;
};

/// The clocks and timers that a process function or a trigger sees.
class TimerControl {
 public:
  struct Clocks {
    Timestamp watermark = Timestamp::min();
    Timestamp now = Timestamp::min();
    /// Set while the processing-time timers that outlived the input fire, so that they cannot go on for ever.
    bool closing = false;
  };

  TimerControl(Timers& timers, const Clocks& clocks) : timers_(timers), clocks_(clocks) {}

  /// `Timestamp::max()` once the input has ended.
  Timestamp watermark() const { return clocks_.watermark; }
  /// Processing time: the wall clock.
  Timestamp now() const { return clocks_.now; }

  /// Fires when the watermark rises to `time` or beyond. Setting the same time twice gives one timer.
  void set_timer(Timestamp time) { timers_.set({time, TimeDomain::event}); }
  void delete_timer(Timestamp time) { timers_.erase({time, TimeDomain::event}); }

  /// Fires when the wall clock reaches `time`, or when the input ends.
  void set_processing_timer(Timestamp time) {
    if (!clocks_.closing) timers_.set({time, TimeDomain::processing});
  }
  void delete_processing_timer(Timestamp time) { timers_.erase({time, TimeDomain::processing}); }

 private:
  Timers& timers_;
  const Clocks& clocks_;
};

}  // namespace flow
