#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "libflow/state/key_map.hpp"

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

  template <class Left, class Right>
  void for_each_pair(std::span<const Left> lefts, std::span<const Right> rights, auto visit) {
    if (lefts.empty() || rights.empty()) return;
    if (is_sparse(first_with_key_)) first_with_key_ = decltype(first_with_key_)();
    first_with_key_.clear();
    next_with_key_.resize(lefts.size());
    for (std::size_t index = lefts.size(); index-- > 0;) {
      const auto first =
          find_or_add(first_with_key_, std::invoke(key_of_.left, lefts[index]), [&] { return lefts.size(); });
      next_with_key_[index] = std::exchange(first->second, index);
    }
    for (const Right& right : rights) {
      const auto first = first_with_key_.find(std::invoke(key_of_.right, right));
      if (first == first_with_key_.end()) continue;
      for (std::size_t index = first->second; index < lefts.size(); index = next_with_key_[index])
        visit(lefts[index], right);
    }
  }

 private:
  KeyOf key_of_;
  KeyMap<Key, std::size_t> first_with_key_;
  std::vector<std::size_t> next_with_key_;
};

}  // namespace flow
