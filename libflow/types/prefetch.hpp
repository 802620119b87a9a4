#pragma once

#include <algorithm>
#include <cstddef>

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
