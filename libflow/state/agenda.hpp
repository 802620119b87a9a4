#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

#include "libflow/types/prefetch.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// A priority queue by time, for millions of entries. Adding appends to the bucket for a quarter of a second, and a
/// bucket is sorted only when its turn comes: both touch far less memory than one large heap.
template <class Payload>
class Agenda {
 public:
  struct Entry {
    Timestamp time;
    Payload payload;
  };

  std::size_t size() const { return size_; }
  std::optional<Timestamp> earliest() const { return size_ == 0 ? std::nullopt : std::optional(earliest_); }
  bool has_due(Timestamp now) const { return size_ > 0 && earliest_ <= now; }

  void add(Timestamp time, Payload payload) {
    earliest_ = size_++ == 0 ? time : std::min(earliest_, time);
    const std::int64_t number = time.millis() >> bucket_bits;
    if (number <= sorted_number_) {
      stragglers_.push_back({time, std::move(payload)});
      std::ranges::push_heap(stragglers_, std::greater(), &Entry::time);
      return;
    }
    Bucket*& bucket = recent_[static_cast<std::uint64_t>(number) % recent_.size()];
    if (bucket == nullptr || bucket->earliest.millis() >> bucket_bits != number) {
      bucket = &buckets_.try_emplace(number, time).first->second;
    }
    bucket->earliest = std::min(bucket->earliest, time);
    append(bucket->entries, time, std::move(payload));
  }

  /// Takes the earliest entry. There must be one.
  Entry pop() {
    if (sorted_.empty() && stragglers_.empty()) sort_next_bucket();
    const bool straggler = sorted_.empty() || (!stragglers_.empty() && stragglers_.front().time < sorted_.back().time);
    if (straggler) std::ranges::pop_heap(stragglers_, std::greater(), &Entry::time);
    std::vector<Entry>& from = straggler ? stragglers_ : sorted_;
    Entry entry = std::move(from.back());
    from.pop_back();
    --size_;
    find_earliest();
    return entry;
  }

  /// The entry that will likely be taken after `distance` others, or null.
  const Entry* upcoming(std::size_t distance) const {
    return distance < sorted_.size() ? &sorted_[sorted_.size() - 1 - distance] : nullptr;
  }

  template <class Predicate>
  void keep_only(Predicate keep) {
    Agenda kept;
    const auto sift = [&](std::vector<Entry> entries) {
      for (Entry& entry : entries) {
        if (keep(entry)) kept.add(entry.time, std::move(entry.payload));
      }
    };
    sift(std::move(sorted_));
    sift(std::move(stragglers_));
    for (auto& [number, bucket] : buckets_) sift(std::move(bucket.entries));
    *this = std::move(kept);
  }

 private:
  static constexpr int bucket_bits = 8;

  struct Bucket {
    Timestamp earliest;
    std::vector<Entry> entries = {};
  };

  static void append(std::vector<Entry>& entries, Timestamp time, Payload payload) {
    Entry& entry = entries.emplace_back();
    entry.time = time;
    entry.payload = std::move(payload);
    // Many buckets grow side by side, which is more than the processor's own prefetcher follows.
    prefetch_bytes(entries.data() + std::min(entries.size() + 6, entries.capacity()), 1);
  }

  void sort_next_bucket() {
    auto bucket = buckets_.extract(buckets_.begin());
    recent_[static_cast<std::uint64_t>(bucket.key()) % recent_.size()] = nullptr;
    sorted_number_ = bucket.key();
    sorted_ = std::move(bucket.mapped().entries);
    if (!std::ranges::is_sorted(sorted_, std::greater(), &Entry::time)) {
      sort_by_millisecond();
    }
  }

  void sort_by_millisecond() {
    constexpr std::size_t millis = 1 << bucket_bits;
    if (sorted_.size() < millis / 4) {
      std::ranges::sort(sorted_, std::greater(), &Entry::time);
      return;
    }
    // A counting sort: a bucket has few distinct times.
    const auto rank = [](const Entry& entry) { return static_cast<std::size_t>(~entry.time.millis()) % millis; };
    std::array<std::size_t, millis> places{};
    for (const Entry& entry : sorted_) ++places[rank(entry)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    std::vector<Entry> ordered(sorted_.size());
    for (Entry& entry : sorted_) ordered[places[rank(entry)]++] = std::move(entry);
    sorted_ = std::move(ordered);
  }

  void find_earliest() {
    earliest_ = buckets_.empty() ? Timestamp::max() : buckets_.begin()->second.earliest;
    if (!sorted_.empty()) earliest_ = sorted_.back().time;
    if (!stragglers_.empty()) earliest_ = std::min(earliest_, stragglers_.front().time);
  }

  /// The bucket whose turn it is, latest first.
  std::vector<Entry> sorted_;
  std::int64_t sorted_number_ = std::numeric_limits<std::int64_t>::min();
  /// A heap of the entries that were added for that bucket, or an earlier one, after it was sorted.
  std::vector<Entry> stragglers_;
  std::map<std::int64_t, Bucket> buckets_;
  /// Spares most additions the search for their bucket.
  std::vector<Bucket*> recent_ = std::vector<Bucket*>(256);
  Timestamp earliest_;
  std::size_t size_ = 0;
};

}  // namespace flow
