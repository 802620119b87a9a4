#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "libflow/state/ttl.hpp"

namespace flow {

/// One optional value in a key's state, which can expire.
template <class T>
class ValueState {
 public:
  ValueState() = default;
  ValueState(Ttl ttl) : clock_(ttl) {}

  /// Empty if it was never set, was cleared or has expired.
  const std::optional<T>& get() {
    if (clock_.ttl().renews_on_read()) expiry_ = clock_.expiry();
    return value_;
  }

  void set(T value) {
    value_ = std::move(value);
    expiry_ = clock_.expiry();
  }

  void clear() { value_.reset(); }
  /// Does not count as a read.
  bool empty() const { return !value_; }

 private:
  friend struct StateKeeper;

  Timestamp first_expiry() const { return expiry_; }
  void remove_expired() {
    // A value that was assigned from one without a TTL starts its life now.
    expiry_ = std::min(expiry_, clock_.expiry());
    if (clock_.has_passed(expiry_)) clear();
  }

  TtlClock clock_;
  std::optional<T> value_;
  Timestamp expiry_;

  BOOST_DESCRIBE_CLASS(ValueState, (), (), (), (clock_, value_, expiry_))
};

}  // namespace flow
