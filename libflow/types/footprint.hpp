#pragma once

#include <cstddef>
#include <string>

#include "libflow/types/shape.hpp"

namespace flow {

/// About how much memory a value owns beyond its own size. For flat types this compiles to 0.
template <class T>
constexpr std::size_t heap_bytes(const T& value) {
  std::size_t bytes = 0;
  if constexpr (requires { value.c_str(), value.capacity(); }) {
    bytes = value.capacity();
  } else if constexpr (Optional<T>) {
    if (value) bytes = heap_bytes(*value);
  } else if constexpr (Collection<T>) {
    bytes = value.size() * sizeof(typename T::value_type);
    for (const auto& item : value) bytes += heap_bytes(item);
  } else if constexpr (Composite<T>) {
    for_each_part(value, [&](const auto& part) { bytes += heap_bytes(part); });
  }
  return bytes;
}

/// Whether values of the type can grow with the number of records that they sum up.
template <class T>
consteval bool holds_collection() {
  if constexpr (Optional<T>) {
    return holds_collection<typename T::value_type>();
  } else if constexpr (Composite<T>) {
    return []<class... Part>(std::type_identity<std::tuple<Part...>>) {
      return (holds_collection<Part>() || ...);
    }(std::type_identity<PartsOf<T>>{});
  } else {
    return Collection<T>;
  }
}

}  // namespace flow
