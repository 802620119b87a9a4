#pragma once

#include <string>
#include <utility>

#include "libflow/state/key_hash.hpp"
#include "libflow/time/time_text.hpp"

namespace flow {

/// A key for people to read. One with several parts is written as `(tea, 7)`.
template <class Key>
std::string key_text(const Key& key) {
  if constexpr (std::same_as<Key, char>) {
    return {key};
  } else if constexpr (std::is_arithmetic_v<Key>) {
    return std::to_string(key);
  } else if constexpr (std::is_enum_v<Key>) {
    return key_text(static_cast<std::int64_t>(key));
  } else if constexpr (Text<Key>) {
    return std::string(std::string_view(key));
  } else if constexpr (std::same_as<Key, Timestamp>) {
    return to_string(key);
  } else if constexpr (FixedWidth<Key>) {
    return key_text(key.count());
  } else if constexpr (std::same_as<Key, Decimal>) {
    return key.to_string();
  } else if constexpr (Optional<Key>) {
    return key ? key_text(*key) : "null";
  } else {
    std::string parts;
    const auto add = [&](const auto& part) { parts += (parts.empty() ? "" : ", ") + key_text(part); };
    if constexpr (Collection<Key>) {
      for (const auto& item : key) add(item);
    } else if constexpr (Composite<Key>) {
      for_each_part(key, add);
    }
    return "(" + parts + ")";
  }
}

}  // namespace flow
