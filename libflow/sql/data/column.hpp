#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include "libflow/sql/data/arena.hpp"
#include "libflow/sql/data/value.hpp"
#include "messages/batch.hpp"

namespace flow::sql {

/// Positions in columns.
using Rows = std::span<const std::uint32_t>;

/// Makes `Rows` that count up. Each lasts until a call with a higher end.
class RowRange {
 public:
  Rows operator()(std::uint32_t first, std::uint32_t end) {
    while (all_.size() < end) all_.push_back(static_cast<std::uint32_t>(all_.size()));
    return Rows(all_).subspan(first, end - first);
  }

 private:
  std::vector<std::uint32_t> all_;
};

/// Values of one `Storage`, side by side. `T` is always that storage's C++ type. What a NULL's cell holds is undefined.
class Column {
 public:
  explicit Column(Storage storage = Storage::integer) : storage_(storage) {}

  Storage storage() const { return storage_; }
  std::uint32_t size() const { return size_; }
  /// If false, there is surely no NULL.
  bool has_nulls() const { return has_nulls_; }
  bool is_null(std::uint32_t row) const { return nulls_[row] != 0; }

  template <class T>
  const T* data() const {
    return reinterpret_cast<const T*>(cells_.data());
  }
  template <class T>
  T get(std::uint32_t row) const {
    return data<T>()[row];
  }
  ValueView view(std::uint32_t row) const;
  Value value(std::uint32_t row) const { return copy_of(view(row)); }

  // Filling at the end. Text is copied.

  template <class T>
  void push(T value) {
    if constexpr (std::same_as<T, Text>) value = arena_.keep(value);
    reserve(size_ + 1);
    data<T>()[size_++] = value;
  }
  void push_null() {
    reserve(size_ + 1);
    set_null(size_++);
  }
  void push_view(const ValueView& value);
  void push_value(const Value& value) { push_view(view_of(value)); }
  void push_from(const Column& other, std::uint32_t row) {
    if (other.is_null(row)) return push_null();
    with_storage(storage_, [&]<class T>(T) { push(other.get<T>(row)); });
  }
  /// `rows` may come in any order, and repeat.
  void append(const Column& other, Rows rows);

  // Filling by position. Text is not copied: it lies in `arena()`, or in a column that outlives this content.

  /// Empties the column and gives it `size` undefined cells, none of them NULL.
  void reset(std::uint32_t size);
  template <class T>
  T* data() {
    return reinterpret_cast<T*>(cells_.data());
  }
  void set_null(std::uint32_t row) {
    nulls_[row] = 1;
    has_nulls_ = true;
  }
  /// Takes `other`'s values at these positions.
  void borrow(const Column& other, Rows rows);
  Arena& arena() { return arena_; }

  /// Keeps the memory.
  void clear() { reset(0); }
  /// Drops the rows from `size` on.
  void truncate(std::uint32_t size);
  std::size_t text_bytes() const { return arena_.used(); }
  std::size_t cell_bytes() const { return storage_ == Storage::integer || storage_ == Storage::floating ? 8 : 16; }

  void write(Bytes& out) const;
  /// Replaces the content with `size` values that `write` wrote.
  void read(Deserializer& in, std::uint32_t size);

 private:
  void reserve(std::uint32_t size) {
    if (size > capacity_) [[unlikely]]
      grow(size);
  }
  void grow(std::uint32_t size);

  Storage storage_;
  bool has_nulls_ = false;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  std::vector<std::byte> cells_;
  /// Zero past the size.
  std::vector<std::uint8_t> nulls_;
  Arena arena_;
};

/// Columns to read, whoever owns them.
using Columns = std::span<const Column* const>;

}  // namespace flow::sql
