#pragma once

#include <cstdint>
#include <utility>

#include <boost/container/deque.hpp>
#include <boost/container/options.hpp>

#include "libflow/state/key_map.hpp"

namespace flow {

/// A `KeyMap` for large values that are never erased one by one. They lie side by side in the order in which they
/// were added, and only a small index is spread at random.
template <class Key, class Value>
class DenseKeyMap {
  using Blocks = boost::container::deque_options_t<boost::container::block_size<32>>;
  using Entries = boost::container::deque<std::pair<Key, Value>, void, Blocks>;

 public:
  using iterator = typename Entries::iterator;

  DenseKeyMap() = default;
  DenseKeyMap(std::size_t buckets, KeyHasher hasher) : index_(buckets, hasher) {}

  iterator begin() { return entries_.begin(); }
  iterator end() { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }
  std::size_t bucket_count() const { return index_.bucket_count(); }

  iterator find(const auto& key) {
    const auto position = index_.find(key);
    return position == index_.end() ? end() : begin() + position->second;
  }

  /// The key must be new.
  void emplace(const auto& key, Value&& value) {
    index_.emplace(key, std::ssize(entries_));
    entries_.emplace_back(key, std::move(value));
  }

  void clear() {
    index_.clear();
    entries_.clear();
  }

  friend void prefetch_entry(const DenseKeyMap& table, const auto& key) { prefetch_entry(table.index_, key); }

 private:
  KeyMap<Key, std::ptrdiff_t> index_;
  Entries entries_;
};

/// The table for one slice's accumulators.
template <class Key, class Value>
using SliceTable = std::conditional_t<(sizeof(Value) > 64), DenseKeyMap<Key, Value>, KeyMap<Key, Value>>;

}  // namespace flow
