#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "libflow/runtime/typed_batch.hpp"
#include "libflow/state/dense_key_map.hpp"

namespace flow {

/// Hashes the keys of records a stretch ahead of the loop that looks them up in a `DenseKeyMap`, and starts loading
/// their entries, so that the waits for memory overlap. `hash_of(record)` hashes a record's key, and `table_of(record)`
/// points to the table where it will likely be looked up, or is null.
template <class T, class HashOf, class TableOf>
class KeyLookahead {
 public:
  /// Unless it is `wanted`, it only hashes.
  KeyLookahead(std::span<Record<T>> records, bool wanted, HashOf hash_of, TableOf table_of)
      : hash_of_(hash_of), table_of_(table_of), wanted_(wanted), stretch_(records.first(0)), records_(records) {}

  /// For records in their order.
  [[gnu::always_inline]] std::uint64_t hash_of(const Record<T>& record) {
    if (!wanted_) return hash_of_(record);
    if (&record >= stretch_.data() + stretch_.size()) [[unlikely]]
      look_ahead_from(static_cast<std::size_t>(&record - records_.data()));
    return hashes_[static_cast<std::size_t>(&record - stretch_.data())];
  }

 private:
  using Table = std::remove_pointer_t<std::invoke_result_t<TableOf&, const Record<T>&>>;
  static constexpr std::size_t most = 64;

  [[gnu::noinline]] void look_ahead_from(std::size_t position) {
    const std::size_t count = std::min(most, records_.size() - position);
    stretch_ = records_.subspan(position, count);
    prefetch_what_they_own(count, [&](std::size_t i) { return prefetch_owned(stretch_[i].value); });
    std::array<const Table*, most> tables;
    for (std::size_t i = 0; i < count; ++i) {
      hashes_[i] = hash_of_(stretch_[i]);
      tables[i] = table_of_(stretch_[i]);
      if (tables[i] != nullptr) tables[i]->prefetch_index(hashes_[i]);
    }
    std::array<const typename Table::Entry*, most> entries;
    for (std::size_t i = 0; i < count; ++i) {
      entries[i] = tables[i] == nullptr ? nullptr : tables[i]->prefetch_entry(hashes_[i]);
    }
    if constexpr (!std::is_trivially_destructible_v<typename Table::Entry>) {
      prefetch_what_they_own(count,
                             [&](std::size_t i) { return entries[i] != nullptr && entries[i]->prefetch_owned(); });
    }
  }

  /// Most types that could own memory never do, so it gives up if the first few own none.
  static void prefetch_what_they_own(std::size_t count, auto prefetch_at) {
    bool any_owns = false;
    for (std::size_t i = 0; i < count && (any_owns || i < 4); ++i) any_owns |= prefetch_at(i);
  }

  HashOf hash_of_;
  TableOf table_of_;
  bool wanted_;
  std::span<Record<T>> stretch_;
  std::span<Record<T>> records_;
  std::array<std::uint64_t, most> hashes_;
};

}  // namespace flow
