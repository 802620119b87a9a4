#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <boost/container/string.hpp>

#include "libflow/state/hash_index.hpp"
#include "libflow/state/key_map.hpp"
#include "libflow/types/prefetch.hpp"

namespace flow {

/// Boost's string holds 22 bytes in place and the standard one 15, so fewer keys need memory of their own.
template <class Key>
using CompactKey = std::conditional_t<std::same_as<Key, std::string>, boost::container::string, Key>;

/// Leads to an entry of a `DenseKeyMap` without its key. Once that is erased, it leads to none or to a later entry.
enum class EntryId : std::uint32_t {};

/// The table for state that may outgrow the caches. Its entries lie side by side and never move, and only a small index
/// is spread at random. So a large value wastes no room, and neither adding nor walking waits for memory.
///
/// A key that is looked up may be a view of the stored type. Where a `hash` is passed, it is `hash_of` that key.
template <class Key, class Value>
class DenseKeyMap {
 public:
  struct Entry {
    Key first;
    Value second;

    bool prefetch_owned() const {
      const bool key_owns = flow::prefetch_owned(first);
      return flow::prefetch_owned(second) || key_owns;
    }
  };

  /// An entry, or `end()`. It fits in two registers.
  struct Found {
    Entry* entry = nullptr;
    std::size_t number = 0;

    EntryId id() const { return static_cast<EntryId>(number); }
    Entry& operator*() const { return *entry; }
    Entry* operator->() const { return entry; }
    friend bool operator==(Found one, Found other) { return one.number == other.number; }
  };

  struct Iterator : Found {
    const DenseKeyMap* table = nullptr;

    void operator++() { *this = table->first_from(this->number + 1); }
  };

  explicit DenseKeyMap(KeyHasher hasher = {}) : hasher_(hasher) {}
  DenseKeyMap(DenseKeyMap&& other) noexcept { swap(other); }
  DenseKeyMap& operator=(DenseKeyMap&& other) noexcept {
    DenseKeyMap(std::move(other)).swap(*this);
    return *this;
  }

  ~DenseKeyMap() {
    destroy_entries();
    for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
      TableAllocator<Entry>::deallocate(chunks_[chunk], std::size_t{first_number} << chunk);
    }
  }

  void swap(DenseKeyMap& other) noexcept {
    std::swap(hasher_, other.hasher_);
    std::swap(index_, other.index_);
    std::swap(chunks_, other.chunks_);
    std::swap(end_, other.end_);
    std::swap(vacancies_, other.vacancies_);
    std::swap(is_vacant_, other.is_vacant_);
  }

  Iterator begin() const { return first_from(first_number); }
  static Found end() { return {}; }
  std::size_t size() const { return end_ - first_number - vacancies_.size(); }
  std::size_t bucket_count() const { return index_.room(); }
  std::uint64_t hash_of(const auto& key) const { return hasher_(key); }

  Found find(const auto& key) const { return find(key, hash_of(key)); }
  Found find(EntryId id) const {
    const auto number = static_cast<std::uint32_t>(id);
    return number < end_ && !is_vacant(number) ? Found{&at(number), number} : end();
  }

  [[gnu::always_inline]] Found find(const auto& key, std::uint64_t hash) const {
    Entry* entry = nullptr;
    const std::uint32_t number = index_.find(hash, [&](std::uint32_t candidate) {
      entry = &at(candidate);
      return same_key(key, entry->first);
    });
    return {entry, number};
  }

  /// `make_value` is called only if the key is new.
  [[gnu::always_inline]] Found find_or_add(const auto& key, std::uint64_t hash, auto make_value) {
    const Found entry = find(key, hash);
    return entry != end() ? entry : add(key, hash, make_value);
  }

  Found find_or_add(const auto& key, auto make_value) { return find_or_add(key, hash_of(key), make_value); }

  /// The key must be new.
  [[gnu::noinline]] Found add(const auto& key, std::uint64_t hash, auto make_value) {
    if (size() == index_.room()) reserve(2 * size());
    const std::uint32_t number = vacancies_.empty() ? end_ : vacancies_.back();
    if (number == first_number << chunks_.size()) chunks_.push_back(TableAllocator<Entry>::allocate(number));
    auto* const entry = ::new (&at(number)) Entry{copy_key<Key>(key), make_value()};
    if (number == end_) {
      ++end_;
    } else {
      vacancies_.pop_back();
      is_vacant_[number] = false;
    }
    index_.insert(hash, number);
    return {entry, number};
  }

  void erase(Found entry) {
    const auto number = static_cast<std::uint32_t>(entry.number);
    index_.erase(hash_of(entry->first), number);
    if (is_vacant_.size() <= number) is_vacant_.resize(2 * std::size_t{end_});
    is_vacant_[number] = true;
    vacancies_.push_back(number);
    std::destroy_at(&*entry);
  }

  /// Keeps the memory.
  void clear() {
    destroy_entries();
    index_.clear();
    end_ = first_number;
    vacancies_.clear();
    is_vacant_.clear();
  }

  [[gnu::noinline]] void reserve(std::size_t count) {
    if (count <= index_.room()) return;
    if (count > most_entries) throw Error("a subtask cannot hold more than a billion keys\n  Raise the parallelism.");
    index_ = HashIndex(count);
    std::array<std::pair<std::uint64_t, std::uint32_t>, 32> stretch;
    for (Iterator entry = begin(); entry != end();) {
      std::size_t taken = 0;
      for (; entry != end() && taken < stretch.size(); ++entry, ++taken) {
        stretch[taken] = {hash_of(entry->first), entry.number};
        index_.prefetch(stretch[taken].first);
      }
      for (const auto& [hash, number] : std::span(stretch).first(taken)) index_.insert(hash, number);
    }
  }

  // The steps of a lookup, each of which starts loading what the next one reads.

  void prefetch_index(std::uint64_t hash) const { index_.prefetch(hash); }

  /// Returns the entry that likely has that hash, or null.
  const Entry* prefetch_entry(std::uint64_t hash) const {
    const std::uint32_t number = index_.find(hash, [](std::uint32_t) { return true; });
    if (number == 0) return nullptr;
    prefetch(at(number));
    return &at(number);
  }

  void prefetch_entry(EntryId id) const { prefetch(at(static_cast<std::size_t>(id))); }

  /// For an entry that was prefetched a while ago.
  void prefetch_further(EntryId id, bool to_erase) const {
    const Found entry = find(id);
    if (entry == end()) return;
    entry->prefetch_owned();
    if (to_erase) index_.prefetch(hash_of(entry->first));
  }

 private:
  /// Also the size of the first chunk. Each further one is twice as large, and so starts at a power of two.
  static constexpr std::uint32_t first_number = 4;
  static constexpr std::size_t most_entries = 1 << 30;

  Entry& at(std::size_t number) const {
    const auto top_bit = static_cast<std::size_t>(__builtin_clzll(number) ^ 63);
    return chunks_[top_bit - std::countr_zero(first_number)][number ^ std::size_t{1} << top_bit];
  }

  static void prefetch(const Entry& entry) {
    // One that divides a cache line never straddles two.
    prefetch_bytes(&entry, cache_line % sizeof entry == 0 ? 1 : sizeof entry);
  }

  bool is_vacant(std::size_t number) const { return number < is_vacant_.size() && is_vacant_[number]; }

  Iterator first_from(std::size_t number) const {
    while (number < end_ && is_vacant(number)) ++number;
    return {number < end_ ? Found{&at(number), number} : end(), this};
  }

  void destroy_entries() {
    if constexpr (!std::is_trivially_destructible_v<Entry>) {
      for (Entry& entry : *this) std::destroy_at(&entry);
    }
  }

  KeyHasher hasher_;
  HashIndex index_;
  std::vector<Entry*> chunks_;
  /// No entry from this number on is in use.
  std::uint32_t end_ = first_number;
  /// The last of them is taken first, since it is likely still in a cache.
  std::vector<std::uint32_t> vacancies_;
  std::vector<bool> is_vacant_;
};

}  // namespace flow
