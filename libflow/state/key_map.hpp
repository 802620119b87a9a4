#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include <boost/unordered/unordered_flat_map.hpp>

#include "libflow/state/key_hash.hpp"
#include "libflow/state/table_allocator.hpp"

namespace flow {

template <class KeyOf, class T>
using SelectedKey = std::remove_cvref_t<std::invoke_result_t<const KeyOf&, const T&>>;

/// The type in which state keeps a key. A selector may return a view of its record, to spare a copy.
template <class KeyOf, class T>
using KeyType =
    std::conditional_t<std::same_as<SelectedKey<KeyOf, T>, std::string_view>, std::string, SelectedKey<KeyOf, T>>;

/// From a key of that type, or from text of any.
template <class Key, class View>
Key copy_key(const View& key) {
  if constexpr (Text<Key> && !std::same_as<Key, View>) {
    const std::string_view text = key;
    return Key(text.data(), text.size());
  } else {
    return Key(key);
  }
}

/// Filling one table in the order of another that has the same hash piles all keys into one corner, so tables that
/// feed each other take different salts.
struct KeyHasher {
  using is_transparent = void;
  using is_avalanching = void;

  std::uint64_t salt = 0;

  template <class Key>
  std::size_t operator()(const Key& key) const {
    const auto product = static_cast<__uint128_t>(digest(key) ^ salt) * 0x9E3779B97F4A7C15;
    return static_cast<std::size_t>(product ^ product >> 64);
  }

  static KeyHasher of(VertexId vertex) { return {scramble(index_of(vertex) + 1)}; }
  KeyHasher next() const { return {scramble(salt + 1)}; }
};

struct KeyEqual {
  using is_transparent = void;

  template <class Left, class Right>
  bool operator()(const Left& left, const Right& right) const {
    return same_key(left, right);
  }
};

template <class Key, class Value>
using KeyMap = boost::unordered_flat_map<Key, Value, KeyHasher, KeyEqual, TableAllocator<std::pair<const Key, Value>>>;

/// `key` may be a view of the stored type. `make_value` is called only if the key is new.
template <class Key, class Value, class MakeValue>
auto find_or_add(KeyMap<Key, Value>& table, const auto& key, MakeValue make_value) {
  const auto entry = table.find(key);
  return entry != table.end() ? entry : table.try_emplace(Key(key), make_value()).first;
}

/// More than these outgrow the processor's nearer caches.
inline constexpr std::size_t many_keys = 1 << 15;

bool is_large(const auto& table) { return table.size() > many_keys; }

/// Whether walking the table would mostly visit empty buckets.
bool is_sparse(const auto& table) { return table.bucket_count() > 8 * table.size() + 64; }

}  // namespace flow
