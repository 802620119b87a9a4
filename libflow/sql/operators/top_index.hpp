#pragma once

#include <map>
#include <optional>
#include <utility>

#include "libflow/sql/operators/ranking.hpp"
#include "libflow/state/key_hash.hpp"

namespace flow::sql {

/// Finds a row of a large `Top` without a walk through all that sort like it.
class TopIndex {
 public:
  explicit TopIndex(Top& top) {
    for (auto ranked = top.begin(); ranked != top.end(); ++ranked) add(ranked);
  }

  void add(Top::iterator ranked) { places_.emplace(hash_of(ranked->first, ranked->second), ranked); }

  /// Takes the first such row out of the index, if it has one.
  std::optional<Top::iterator> take(Text sort_key, Text row) {
    const std::uint64_t hash = hash_of(sort_key, row);
    for (auto place = places_.lower_bound(hash); place != places_.end() && place->first == hash; ++place) {
      if (place->second->first == sort_key && place->second->second == row) return places_.extract(place).mapped();
    }
    return std::nullopt;
  }

  /// It must be the top's last row.
  void remove_last(Top::iterator ranked) {
    auto place = std::prev(places_.upper_bound(hash_of(ranked->first, ranked->second)));
    while (place->second != ranked) --place;
    places_.erase(place);
  }

 private:
  static std::uint64_t hash_of(Text sort_key, Text row) { return digest(std::pair(sort_key, row)); }

  /// Equal rows are in the order in which they came, as in the top.
  std::multimap<std::uint64_t, Top::iterator> places_;
};

}  // namespace flow::sql
