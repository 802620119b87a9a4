#pragma once

#include <string>
#include <tuple>

#include "libflow/state/key_hash.hpp"
#include "libflow/types/layout.hpp"
#include "messages/checkpoint.hpp"

namespace flow {

/// What an operator keeps in checkpoints.
struct StateShape {
  /// Words for the kind of state, with every setting that its entries depend on. Empty if there is none.
  std::string meaning = {};
  /// Null unless it has keyed state.
  const Layout* key = nullptr;
  const Layout* entry = nullptr;
};

/// For an operator each of whose entries is a `Key` and then the `Parts`.
template <class Key, class... Parts>
StateShape keyed_shape(std::string meaning) {
  return {std::move(meaning), &layout_of<Key>(), &layout_of<std::tuple<Key, Parts...>>()};
}

/// Takes one subtask's state.
class Snapshot {
 public:
  /// The state that belongs to no key.
  Bytes own;

  template <class Key, class... Parts>
  void add(const Key& key, const Parts&... parts) {
    if (entries_++ == 0) groups_.resize(key_group_count);
    Bytes& group = groups_[static_cast<std::size_t>(key_group_of(key))];
    serialize(key, group);
    (serialize(parts, group), ...);
  }

  std::uint64_t entries() const { return entries_; }
  KeyedState take_keyed() { return std::move(groups_); }

 private:
  KeyedState groups_;
  std::uint64_t entries_ = 0;
};

}  // namespace flow
