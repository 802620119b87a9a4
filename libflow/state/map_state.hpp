#pragma once

#include <map>
#include <set>
#include <utility>

#include "libflow/state/ttl.hpp"

namespace flow {

/// An ordered map in a key's state. Each entry expires on its own.
template <class Key, class Value>
class MapState {
 public:
  MapState() = default;
  MapState(Ttl ttl) : clock_(ttl) {}

  /// Null if there is no such entry.
  const Value* get(const Key& key) {
    const auto entry = entries_.find(key);
    if (entry == entries_.end()) return nullptr;
    if (clock_.ttl().renews_on_read()) renew(key);
    return &entry->second;
  }

  bool contains(const Key& key) { return get(key) != nullptr; }

  /// Reads every entry.
  const std::map<Key, Value>& entries() {
    if (clock_.ttl().renews_on_read()) {
      for (const auto& [key, value] : entries_) renew(key);
    }
    return entries_;
  }

  void set(const Key& key, Value value) { (*this)[key] = std::move(value); }

  /// The entry, made if need be. This counts as a write.
  Value& operator[](const Key& key) {
    renew(key);
    return entries_[key];
  }

  void erase(const Key& key) {
    if (const auto expiry = expiries_.extract(key)) by_expiry_.erase({expiry.mapped(), key});
    entries_.erase(key);
  }

  void clear() { *this = {}; }
  // These do not count as reads.
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

 private:
  friend struct StateKeeper;

  void renew(const Key& key) {
    if (!clock_.ttl().limited()) return;
    const auto [expiry, fresh] = expiries_.try_emplace(key);
    if (!fresh) by_expiry_.erase({expiry->second, key});
    expiry->second = clock_.expiry();
    by_expiry_.emplace(expiry->second, key);
  }

  Timestamp first_expiry() const { return by_expiry_.begin()->first; }

  void remove_expired() {
    // A map that was assigned from one without a TTL starts its life now.
    if (clock_.ttl().limited() && expiries_.size() != entries_.size()) {
      for (const auto& [key, value] : entries_) renew(key);
    }
    while (!by_expiry_.empty() && clock_.has_passed(first_expiry())) erase(Key(by_expiry_.begin()->second));
  }

  TtlClock clock_;
  std::map<Key, Value> entries_;
  // Both are empty without a TTL.
  std::map<Key, Timestamp> expiries_;
  std::set<std::pair<Timestamp, Key>> by_expiry_;

  BOOST_DESCRIBE_CLASS(MapState, (), (), (), (clock_, entries_, expiries_, by_expiry_))
};

}  // namespace flow
