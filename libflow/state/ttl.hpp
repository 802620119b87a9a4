#pragma once

#include <algorithm>
#include <optional>

#include <boost/describe/class.hpp>

#include "libflow/state/timers.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {

/// How long a piece of state lives after it was written. Each method returns a changed copy.
class Ttl {
 public:
  /// For ever.
  Ttl() = default;
  /// By the wall clock.
  explicit Ttl(Duration lifetime) : lifetime_(require_at_least(Duration(1), lifetime, "a TTL")) {}

  /// By the highest record time that the key has had, or the watermark if that is higher.
  [[nodiscard]] Ttl event_time() const {
    Ttl changed = *this;
    changed.domain_ = TimeDomain::event;
    return changed;
  }

  /// Reading the state renews it too.
  [[nodiscard]] Ttl renew_on_read() const {
    Ttl changed = *this;
    changed.renews_on_read_ = true;
    return changed;
  }

  bool limited() const { return lifetime_ != Duration::max(); }
  bool counts(TimeDomain domain) const { return limited() && domain_ == domain; }
  bool renews_on_read() const { return renews_on_read_; }
  Timestamp expiry_from(Timestamp now) const { return limited() ? now + lifetime_ : Timestamp::max(); }

 private:
  Duration lifetime_ = Duration::max();
  TimeDomain domain_ = TimeDomain::processing;
  bool renews_on_read_ = false;
};

/// For a `ValueState`, `ListState` or `MapState`: `flow::ValueState<bool>(flow::ttl(1h).event_time())`.
inline Ttl ttl(Duration lifetime) { return Ttl(lifetime); }

/// A state's TTL, and the time that it has reached. The operator moves that on before each call of user code, and
/// what has expired is removed there and then. Assigning to a state replaces its content but keeps this.
class TtlClock {
 public:
  TtlClock() = default;
  explicit TtlClock(Ttl ttl) : ttl_(ttl) {}
  TtlClock(const TtlClock&) = default;
  TtlClock& operator=(const TtlClock&) { return *this; }  // NOLINT(bugprone-unhandled-self-assignment)

  const Ttl& ttl() const { return ttl_; }
  Timestamp expiry() const { return ttl_.expiry_from(now_); }
  bool has_passed(Timestamp expiry) const { return ttl_.limited() && expiry <= now_; }

  void advance(Timestamp event_time, Timestamp wall_clock) {
    now_ = std::max(now_, ttl_.counts(TimeDomain::event) ? event_time : wall_clock);
  }

 private:
  Ttl ttl_;
  Timestamp now_ = Timestamp::min();

  BOOST_DESCRIBE_CLASS(TtlClock, (), (), (), (now_))
};

}  // namespace flow
