#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "libflow/sql/data/value.hpp"
#include "libflow/state/key_map.hpp"

namespace flow::sql {

/// A table from encoded keys to large cells. The entries lie side by side and never move, and only a small index is
/// spread at random and rebuilt as it grows. So a million keys touch a third of the memory that a `KeyMap` would.
template <class Cell>
class CellTable {
 public:
  using Entry = std::pair<const std::string, Cell>;

  explicit CellTable(KeyHasher hasher) : hasher_(hasher) {}

  std::size_t size() const { return index_.size(); }
  static Entry* end() { return nullptr; }

  Entry* find(Text key) const { return find(Probe{hasher_(key), key}); }

  Entry* find_or_add(Text key) {
    const Probe probe{hasher_(key), key};
    Entry* const entry = find(probe);
    return entry != nullptr ? entry : add(probe);
  }

  void erase(Entry* entry) {
    const auto slot = index_.find(Probe{hasher_(entry->first), entry->first});
    free_.push_back(slot->place);
    index_.erase(slot);
    free_.back()->reset();
  }

  void for_each(auto visit) const {
    for (const Chunk& chunk : chunks_) {
      for (const Place& place : chunk) {
        if (place) visit(place->first, place->second);
      }
    }
  }

  friend void prefetch_entry(const CellTable& table, Text key) { table.index_.find(Hint{table.hasher_(key)}); }

 private:
  using Place = std::optional<Entry>;
  using Chunk = std::vector<Place, TableAllocator<Place>>;
  static constexpr std::size_t largest_chunk = (8 << 20) / sizeof(Place);

  struct Slot {
    std::size_t hash;
    Place* place;
  };
  struct Probe {
    std::size_t hash;
    Text key;
  };
  struct Hint {
    std::size_t hash;
  };

  struct KnownHash {
    using is_transparent = void;
    using is_avalanching = void;

    std::size_t operator()(const auto& hashed) const { return hashed.hash; }
  };

  struct Matches {
    using is_transparent = void;

    bool operator()(const Slot& added, const Slot& slot) const { return added.place == slot.place; }
    bool operator()(const Probe& probe, const Slot& slot) const {
      return probe.hash == slot.hash && probe.key == (*slot.place)->first;
    }
    bool operator()(Hint, const Slot& slot) const {
      return KeyEqual()(Prefetch<Slot>{slot, sizeof(Place)}, *slot.place);
    }
  };

  Entry* find(const Probe& probe) const {
    const auto slot = index_.find(probe);
    return slot == index_.end() ? nullptr : &**slot->place;
  }

  [[gnu::noinline]] Entry* add(const Probe& probe) {
    Place* const place = free_.empty() ? &new_place() : free_.back();
    if (!free_.empty()) free_.pop_back();
    index_.insert(Slot{probe.hash, place});
    return &place->emplace(std::piecewise_construct, std::tuple(probe.key), std::tuple());
  }

  Place& new_place() {
    if (chunks_.empty() || chunks_.back().size() == chunks_.back().capacity())
      chunks_.emplace_back().reserve(std::clamp<std::size_t>(size(), 1, largest_chunk));
    return chunks_.back().emplace_back();
  }

  KeyHasher hasher_;
  boost::unordered_flat_set<Slot, KnownHash, Matches, TableAllocator<Slot>> index_;
  std::vector<Chunk> chunks_;
  std::vector<Place*> free_;
};

}  // namespace flow::sql
