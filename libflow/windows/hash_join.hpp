#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "libflow/runtime/operator.hpp"
#include "libflow/state/key_map.hpp"
#include "libflow/windows/cross_join.hpp"

namespace flow {

/// Selects a record's key group in place of its key. A window join that gathers its records by that only appends
/// them as they come, and joins each group when the window fires, in a table that fits the cache.
template <class KeyOf>
struct GroupOfKey {
  KeyOf key_of;

  KeyGroup operator()(const auto& record) const { return key_group_of(key_of(record)); }
};

/// Finds the pairs with equal keys among two lists of records. `KeyOf` has a selector for `left` and for `right`.
template <class Key, class KeyOf>
class HashJoin {
 public:
  explicit HashJoin(KeyOf key_of) : key_of_(std::move(key_of)) {}

  /// A frequent key has a vast number of pairs, so this visits only so many, and none after `visit` has returned false.
  /// Until it is done, call it again with the same records.
  template <class Left, class Right>
  Progress for_each_pair(std::span<const Left> lefts, std::span<const Right> rights, auto visit) {
    if (lefts.empty() || rights.empty()) return Progress::done;
    if (!paused_at_) index(lefts);
    const Pair from = std::exchange(paused_at_, std::nullopt).value_or(Pair());
    std::size_t visited = 0;
    bool has_room = true;
    for (std::size_t right = from.right; right < rights.size(); ++right) {
      const auto first = first_with_key_.find(std::invoke(key_of_.right, rights[right]));
      if (first == first_with_key_.end()) continue;
      std::size_t left = right == from.right ? std::max(first->second, from.left) : first->second;
      for (; left < lefts.size(); left = next_with_key_[left]) {
        if (!has_room || visited++ == most_pairs_in_a_call) {
          paused_at_ = Pair{left, right};
          return Progress::more;
        }
        has_room = visit(lefts[left], rights[right]);
      }
    }
    return Progress::done;
  }

 private:
  struct Pair {
    std::size_t left;
    std::size_t right;
  };

  /// Chains the records of each key in ascending order.
  template <class Left>
  void index(std::span<const Left> lefts) {
    if (is_sparse(first_with_key_)) first_with_key_ = decltype(first_with_key_)();
    first_with_key_.clear();
    next_with_key_.resize(lefts.size());
    for (std::size_t left = lefts.size(); left-- > 0;) {
      const auto first =
          find_or_add(first_with_key_, std::invoke(key_of_.left, lefts[left]), [&] { return lefts.size(); });
      next_with_key_[left] = std::exchange(first->second, left);
    }
  }

  KeyOf key_of_;
  KeyMap<Key, std::size_t> first_with_key_;
  std::vector<std::size_t> next_with_key_;
  std::optional<Pair> paused_at_;
};

}  // namespace flow
