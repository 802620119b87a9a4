#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "libflow/state/key_map.hpp"

namespace flow {

/// A `KeyMap` for large values that are never erased one by one. They lie side by side in the order in which they
/// were added and never move, and only a small index is spread at random.
template <class Key, class Value>
class DenseKeyMap {
  struct Entry {
    Key first;
    Value second;
    Entry* next = nullptr;
  };

 public:
  struct iterator {  // NOLINT(readability-identifier-naming): as in the standard containers
    Entry* entry = nullptr;

    Entry& operator*() const { return *entry; }
    Entry* operator->() const { return entry; }
    void operator++() { entry = entry->next; }
    friend bool operator==(iterator, iterator) = default;
  };

  DenseKeyMap() = default;
  DenseKeyMap(std::size_t buckets, KeyHasher hasher) : index_(buckets, hasher) {}

  iterator begin() { return {index_.empty() ? nullptr : chunks_.front().data()}; }
  static iterator end() { return {}; }
  std::size_t size() const { return index_.size(); }
  std::size_t bucket_count() const { return index_.bucket_count(); }

  iterator find(const auto& key) {
    const auto found = index_.find(key);
    return {found == index_.end() ? nullptr : found->second};
  }

  /// The key must be new.
  void emplace(const auto& key, Value&& value) {
    if (filling_ < chunks_.size() && chunks_[filling_].size() == chunks_[filling_].capacity()) ++filling_;
    if (filling_ == chunks_.size()) chunks_.emplace_back().reserve(std::clamp<std::size_t>(size(), 1, largest_chunk));
    Entry* entry = &chunks_[filling_].emplace_back(Entry{Key(key), std::move(value)});
    if (!index_.empty()) last_->next = entry;
    last_ = entry;
    index_.emplace(entry->first, entry);
  }

  /// Keeps the memory.
  void clear() {
    index_.clear();
    for (Chunk& chunk : chunks_) chunk.clear();
    filling_ = 0;
  }

  friend void prefetch_entry(const DenseKeyMap& table, const auto& key) { prefetch_entry(table.index_, key); }

 private:
  using Chunk = std::vector<Entry, TableAllocator<Entry>>;
  static constexpr std::size_t largest_chunk = std::max<std::size_t>((8 << 20) / sizeof(Entry), 1);

  KeyMap<Key, Entry*> index_;
  std::vector<Chunk> chunks_;
  std::size_t filling_ = 0;
  Entry* last_ = nullptr;
};

/// The table for one slice's accumulators.
template <class Key, class Value>
using SliceTable = std::conditional_t<(sizeof(Value) > 64), DenseKeyMap<Key, Value>, KeyMap<Key, Value>>;

}  // namespace flow
