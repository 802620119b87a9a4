#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "libflow/types/shape.hpp"

namespace flow {

inline constexpr std::size_t cache_line = 64;

/// Starts loading them into the cache. Of many, the processor finds the later ones by itself.
[[gnu::always_inline]] inline void prefetch_bytes(const void* first, std::size_t count) {
  const char* const bytes = static_cast<const char*>(first);
  const std::size_t last = std::clamp<std::size_t>(count, 1, 8 * cache_line) - 1;
  for (std::size_t offset = 0; offset < last; offset += cache_line) __builtin_prefetch(bytes + offset);
  __builtin_prefetch(bytes + last);
  // Without a side effect, the compiler drops the work that has led here.
  asm volatile("");
}

/// Starts loading the texts and arrays that a value points to, and returns whether there are any. A type that is not
/// described may have a member `prefetch_owned()`.
template <class T>
bool prefetch_owned([[maybe_unused]] const T& value) {
  bool owns = false;
  if constexpr (std::is_trivially_copyable_v<T>) {
    return false;
  } else if constexpr (requires { value.prefetch_owned(); }) {
    owns = value.prefetch_owned();
  } else if constexpr (requires { value.capacity(), std::as_bytes(std::span(value.data(), value.size())); }) {
    const auto bytes = std::as_bytes(std::span(value.data(), value.size()));
    // A short text lies within its string.
    const std::uintptr_t offset = std::bit_cast<std::uintptr_t>(bytes.data()) - std::bit_cast<std::uintptr_t>(&value);
    owns = !bytes.empty() && offset >= sizeof value;
    if (owns) prefetch_bytes(bytes.data(), bytes.size());
  } else if constexpr (Optional<T>) {
    owns = value && prefetch_owned(*value);
  } else if constexpr (Composite<T>) {
    for_each_part(value, [&](const auto& part) { owns |= prefetch_owned(part); });
  }
  return owns;
}

/// For a loop that goes through an array, and has come to `item`. The processor's own prefetcher is too timid for
/// memory that another core has just used.
template <bool ToWrite, class T>
[[gnu::always_inline]] inline void prefetch_beyond(const T* item) {
  constexpr std::size_t distance = ToWrite ? 1024 : 4096;
  for (std::size_t offset = 0; offset < std::min(sizeof(T), 8 * cache_line); offset += cache_line) {
    const char* const line = reinterpret_cast<const char*>(item) + distance + offset;
#ifdef __x86_64__
    // The compiler would leave this instruction out, although processors that lack it skip it.
    if constexpr (ToWrite) {
      asm("prefetchw (%0)" : : "r"(line));
      continue;
    }
#endif
    __builtin_prefetch(line, ToWrite ? 1 : 0);
  }
}

}  // namespace flow
