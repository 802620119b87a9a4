#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "libflow/state/table_allocator.hpp"
#include "libflow/types/prefetch.hpp"

namespace flow {

/// Finds the numbers of entries, which lie elsewhere, by their hashes. No number is 0.
///
/// Library tables cannot say where a hash will lead. This one can, so that a whole batch's waits for memory overlap.
class HashIndex {
 public:
  /// With room for that many numbers.
  explicit HashIndex(std::size_t room = 0) : buckets_(std::max<std::size_t>((room + load - 1) / load, 1)) {}

  std::size_t room() const { return buckets_.size() * load; }
  void clear() { std::ranges::fill(buckets_, Bucket()); }
  void prefetch(std::uint64_t hash) const { prefetch_bytes(&buckets_[home_of(hash)], 1); }

  /// The first number with about that hash that `matches`, or 0.
  template <class Matches>
  [[gnu::always_inline]] std::uint32_t find(std::uint64_t hash, Matches matches) const {
    const std::size_t home = home_of(hash);
    std::size_t place = home;
    do {
      const Bucket& bucket = buckets_[place];
      for (std::uint64_t slots = bucket.slots_with(tag_of(hash)); slots != 0; slots &= slots - 1) {
        if (const std::uint32_t number = bucket.numbers[first_of(slots)]; matches(number)) [[likely]]
          return number;
      }
      if (bucket.passed == 0) [[likely]]
        break;
      place = after(place);
    } while (place != home);
    return 0;
  }

  /// There must be room.
  void insert(std::uint64_t hash, std::uint32_t number) {
    for (std::size_t place = home_of(hash);; place = after(place)) {
      Bucket& bucket = buckets_[place];
      if (const std::uint64_t vacant = bucket.slots_with(0); vacant != 0) [[likely]] {
        bucket.tags[first_of(vacant)] = tag_of(hash);
        bucket.numbers[first_of(vacant)] = number;
        return;
      }
      if (bucket.passed != uncounted) ++bucket.passed;
    }
  }

  /// It must have been inserted with that hash.
  void erase(std::uint64_t hash, std::uint32_t number) {
    for (std::size_t place = home_of(hash);; place = after(place)) {
      Bucket& bucket = buckets_[place];
      for (std::uint64_t slots = bucket.slots_with(tag_of(hash)); slots != 0; slots &= slots - 1) {
        if (bucket.numbers[first_of(slots)] != number) continue;
        bucket.tags[first_of(slots)] = 0;
        return;
      }
      if (bucket.passed != uncounted) --bucket.passed;
    }
  }

 private:
  /// The most that a bucket holds on average.
  static constexpr std::size_t load = 4;
  static constexpr std::uint16_t uncounted = 0xFFFF;

  /// Half a cache line.
  struct alignas(32) Bucket {
    /// A byte of each slot's hash, or 0 if it is vacant.
    std::array<std::uint8_t, 6> tags{};
    /// How many numbers lie further on because this bucket was full.
    std::uint16_t passed = 0;
    std::array<std::uint32_t, 6> numbers{};

    /// The top bit of each byte whose slot has that tag.
    std::uint64_t slots_with(std::uint8_t tag) const {
      constexpr std::uint64_t low_bits = 0x7F7F'7F7F'7F7F;
      std::uint64_t difference = 0;
      std::memcpy(&difference, this, sizeof difference);
      difference ^= tag * 0x0101'0101'0101U;
      return ~(((difference & low_bits) + low_bits) | difference) & 0x8080'8080'8080;
    }
  };

  static std::size_t first_of(std::uint64_t slots) { return static_cast<unsigned>(std::countr_zero(slots)) / 8; }
  static std::uint8_t tag_of(std::uint64_t hash) { return std::max<std::uint8_t>(static_cast<std::uint8_t>(hash), 1); }
  std::size_t home_of(std::uint64_t hash) const { return (hash >> 32) * buckets_.size() >> 32; }
  std::size_t after(std::size_t place) const { return place + 1 == buckets_.size() ? 0 : place + 1; }

  std::vector<Bucket, TableAllocator<Bucket>> buckets_;
};

}  // namespace flow
