#pragma once

#include <cstring>
#include <string>
#include <tuple>
#include <utility>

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
  /// A key group that gets any entry is given room for `group_bytes` at once.
  explicit Snapshot(std::size_t group_bytes = 0) : group_bytes_(group_bytes) {}

  /// The state that belongs to no key.
  Bytes own;

  /// An entry is measured first, so that its parts are then copied with no check for room.
  template <class Key, class... Parts>
  void add(const Key& key, const Parts&... parts) {
    const auto write = [&](auto out) {
      serialize(key, out);
      (serialize(parts, out), ...);
      return out;
    };
    const std::size_t size = write(Measure()).size;
    if (size > entry_.size()) entry_.resize(size);
    write(Cursor{entry_.data()});
    file_entry(key_group_of(key), size);
  }

  std::uint64_t entries() const { return entries_; }
  KeyedState take_keyed() { return std::move(groups_); }

 private:
  struct Measure {
    std::size_t size = 0;
    void append(const char*, std::size_t count) { size += count; }
  };

  struct Cursor {
    char* next;
    void append(const char* data, std::size_t count) { std::memcpy(std::exchange(next, next + count), data, count); }
  };

  void file_entry(KeyGroup group, std::size_t size);

  std::size_t group_bytes_;
  Bytes entry_;
  KeyedState groups_;
  std::uint64_t entries_ = 0;
};

}  // namespace flow
