#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <boost/container/vector.hpp>

#include "libflow/state/ttl.hpp"

namespace flow {

/// A list in a key's state. Each item expires on its own.
template <class T>
class ListState {
 public:
  ListState() = default;
  ListState(Ttl ttl) : clock_(ttl) {}

  /// Oldest first. The view lasts until the list changes.
  std::span<const T> get() {
    if (clock_.ttl().renews_on_read()) std::ranges::fill(expiries_, clock_.expiry());
    return std::span<const T>(items_.data(), items_.size()).subspan(expired_);
  }

  void add(T item) {
    items_.push_back(std::move(item));
    if (clock_.ttl().limited()) expiries_.push_back(clock_.expiry());
  }

  void set(std::vector<T> items) {
    clear();
    for (auto&& item : items) add(std::move(item));
  }

  void clear() { *this = {}; }
  // These do not count as reads.
  std::size_t size() const { return items_.size() - expired_; }
  bool empty() const { return size() == 0; }

 private:
  friend struct StateKeeper;

  Timestamp first_expiry() const { return expiries_[expired_]; }

  void remove_expired() {
    // A list that was assigned from one without a TTL starts its life now.
    if (clock_.ttl().limited()) expiries_.resize(items_.size(), clock_.expiry());
    for (; expired_ < expiries_.size() && clock_.has_passed(expiries_[expired_]); ++expired_) items_[expired_] = T();
    if (expired_ <= size()) return;
    const auto count = static_cast<std::ptrdiff_t>(std::exchange(expired_, 0));
    items_.erase(items_.begin(), items_.begin() + count);
    expiries_.erase(expiries_.begin(), expiries_.begin() + count);
  }

  TtlClock clock_;
  /// Boost's vector can be viewed as a span even if it holds `bool`.
  boost::container::vector<T> items_;
  /// In ascending order. Empty without a TTL.
  std::vector<Timestamp> expiries_;
  /// Items at the front that are gone. They are erased once they are the majority.
  std::uint64_t expired_ = 0;

  BOOST_DESCRIBE_CLASS(ListState, (), (), (), (clock_, items_, expiries_, expired_))
};

}  // namespace flow
