#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "libflow/types/serialization.hpp"

namespace flow {

std::uint64_t hash_text(std::string_view text);

/// The finalizer of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

template <class Key>
concept Text = std::convertible_to<const Key&, std::string_view>;

/// Equal keys give equal digests, in every build and on every machine. Stored state depends on that: never change it.
template <class Key>
std::uint64_t digest(const Key& key) {
  std::uint64_t bits = 0;
  const auto take = [&](const auto& part) { bits = scramble(bits + 1) + digest(part); };
  if constexpr (std::same_as<Key, char>) {
    // Whether a plain char has a sign depends on the processor.
    bits = static_cast<unsigned char>(key);
  } else if constexpr (std::is_integral_v<Key> || std::is_enum_v<Key>) {
    bits = static_cast<std::uint64_t>(key);
  } else if constexpr (std::is_floating_point_v<Key>) {
    // Adding zero turns -0 into 0.
    bits = std::isnan(key) ? 1 : std::bit_cast<std::uint64_t>(static_cast<double>(key) + 0.0);
  } else if constexpr (Text<Key>) {
    bits = hash_text(key);
  } else if constexpr (std::same_as<Key, Timestamp>) {
    bits = digest(key.millis());
  } else if constexpr (FixedWidth<Key>) {
    bits = digest(key.count());
  } else if constexpr (std::same_as<Key, Decimal>) {
    bits = hash_text(to_bytes(key.normalized()));
  } else if constexpr (Optional<Key>) {
    if (key) take(*key);
  } else if constexpr (requires { typename Key::hasher; }) {
    for (const auto& item : key) bits += scramble(digest(item));
  } else if constexpr (Collection<Key>) {
    for (const auto& item : key) take(item);
  } else if constexpr (Composite<Key>) {
    for_each_part(key, take);
  }
  return bits;
}

/// Most keys are too short for a call of `memcmp` to pay, so they are compared by their first and last bytes.
[[gnu::always_inline]] inline bool same_text(std::string_view left, std::string_view right) {
  const std::size_t size = left.size();
  if (size != right.size()) return false;
  const auto same_ends = [&](std::size_t count) __attribute__((always_inline)) {
    return std::memcmp(left.data(), right.data(), count) == 0 &&
           std::memcmp(left.data() + size - count, right.data() + size - count, count) == 0;
  };
  if (size >= 16) return size <= 32 ? same_ends(16) : left == right;
  if (size >= 8) return same_ends(8);
  return size >= 4 ? same_ends(4) : left == right;
}

/// Compares described structs by their members, so that a key needs no `operator==`. NaN is one key.
template <class Left, class Right>
bool same_key(const Left& left, const Right& right) {
  if constexpr (std::is_floating_point_v<Left>) {
    return left == right || (std::isnan(left) && std::isnan(right));
  } else if constexpr (Optional<Left>) {
    return left && right ? same_key(*left, *right) : !left && !right;
  } else if constexpr (Composite<Left>) {
    return all_parts_match(left, right, [](const auto& one, const auto& other) { return same_key(one, other); });
  } else if constexpr (std::is_empty_v<Left>) {
    return true;
  } else if constexpr (Text<Left>) {
    return same_text(left, right);
  } else {
    return left == right;
  }
}

/// The unit in which keys, and their state, are shared out among subtasks.
enum class KeyGroup : std::uint32_t {};

inline constexpr int key_group_bits = 10;
inline constexpr std::uint32_t key_group_count = 1 << key_group_bits;
inline constexpr std::uint32_t max_parallelism = 256;

template <class Key>
KeyGroup key_group_of(const Key& key) {
  return static_cast<KeyGroup>(scramble(digest(key)) >> (64 - key_group_bits));
}

/// Each subtask owns a contiguous range of key groups.
constexpr std::uint32_t subtask_of(KeyGroup group, std::uint32_t parallelism) {
  return static_cast<std::uint32_t>(group) * parallelism >> key_group_bits;
}

struct KeyGroupRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  constexpr bool overlaps(KeyGroupRange other) const { return first < other.end && other.first < end; }
};

constexpr KeyGroupRange key_groups_of(std::uint32_t subtask, std::uint32_t parallelism) {
  const auto first_of = [parallelism](std::uint32_t owner) {
    return (owner * key_group_count + parallelism - 1) / parallelism;
  };
  return {first_of(subtask), first_of(subtask + 1)};
}

}  // namespace flow
