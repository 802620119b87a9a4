#include "libflow/sql/data/row_batch.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "libflow/types/serialization.hpp"

namespace flow::sql {
namespace {

constexpr std::uint32_t default_capacity = 2048;
/// Wide rows, too, should still be in the cache when their batch is read.
constexpr std::size_t cached_bytes = 256 << 10;
/// The first rows are checked one by one, in case they are huge.
constexpr std::uint32_t most_rows_unchecked = 64;

template <class T>
void write_all(const std::vector<T>& items, Bytes& out) {
  out.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

template <class T>
void read_all(Deserializer& in, std::uint32_t count, std::vector<T>& items) {
  const Text bytes = in.take(count * sizeof(T));
  items.resize(count);
  std::ranges::copy(bytes, reinterpret_cast<char*>(items.data()));
}

template <class T>
void gather(const std::vector<T>& from, Rows rows, std::vector<T>& to) {
  const std::size_t first = to.size();
  to.resize(first + rows.size());
  T* next = to.data() + first;
  for (const std::uint32_t row : rows) *next++ = from[row];
}

}  // namespace

Text spelling_of(Change change) { return std::array{"+I", "-U", "+U", "-D"}[static_cast<std::size_t>(change)]; }

RowBatch::RowBatch(BatchLayout layout) : Batch(layout) {
  if (layout_.capacity == 0) layout_.capacity = default_capacity;
}

template <class Items, class StorageOf>
RowBatch& RowBatch::reshape(const Items& items, StorageOf storage_of) {
  if (size_ > 0 || std::ranges::equal(columns_, items, {}, &Column::storage, storage_of)) return *this;
  columns_.clear();
  views_.clear();
  for (const auto& item : items) columns_.emplace_back(std::invoke(storage_of, item));
  for (const Column& column : columns_) views_.push_back(&column);
  return *this;
}

RowBatch& RowBatch::shape(std::span<const Type> types) { return reshape(types, &Type::storage); }
RowBatch& RowBatch::shape_like(Columns columns) { return reshape(columns, &Column::storage); }

void RowBatch::commit(const RowBatch& from, Rows rows) {
  gather(from.times_, rows, times_);
  gather(from.origins_, rows, origins_);
  if (from.has_updates_) {
    gather(from.changes_, rows, changes_);
    has_updates_ = true;
  } else {
    changes_.resize(times_.size());
  }
  size_ += static_cast<std::uint32_t>(rows.size());
  check_size();
}

void RowBatch::append(const RowBatch& from, Rows rows, Columns values) {
  if (rows.empty()) return;
  shape_like(values);
  for (std::size_t index = 0; index < values.size(); ++index) columns_[index].append(*values[index], rows);
  commit(from, rows);
}

std::size_t RowBatch::bytes() const {
  std::size_t row_bytes = sizeof(Timestamp) + sizeof(Origin) + sizeof(Change);
  for (const Column& column : columns_) row_bytes += column.cell_bytes();
  return size_ * row_bytes + text_bytes() + (partials_ ? partials_->bytes() : 0);
}

BatchPtr RowBatch::make_empty() const { return make_row_batch(layout_); }

void RowBatch::clear() {
  for (Column& column : columns_) column.clear();
  times_.clear();
  origins_.clear();
  changes_.clear();
  marks_.clear();
  partials_.reset();
  combined_ = 0;
  size_ = next_check_ = 0;
  full_ = has_updates_ = false;
}

void RowBatch::swap(Batch& other) noexcept {
  RowBatch& rows = rows_of(other);
  const auto parts = [](RowBatch& of) {
    return std::tie(of.columns_, of.views_, of.times_, of.origins_, of.changes_, of.next_check_, of.has_updates_,
                    of.size_, of.full_, of.marks_, of.partials_, of.combined_);
  };
  auto theirs = parts(rows);
  parts(*this).swap(theirs);
}

void RowBatch::copy_from(const Batch& other) {
  const RowBatch& rows = rows_of(other);
  clear();
  append(rows, RowRange()(0, rows.size_));
  marks_ = rows.marks_;
}

void RowBatch::write_records(Bytes& out) const {
  std::vector<Storage> storages(columns_.size());
  std::ranges::transform(columns_, storages.begin(), &Column::storage);
  serialize(std::tuple(storages, size_, has_updates_), out);
  write_all(times_, out);
  write_all(origins_, out);
  write_all(changes_, out);
  for (const Column& column : columns_) column.write(out);
}

void RowBatch::read_records(Deserializer& in) {
  const auto storages = in.read<std::vector<Storage>>();
  if (std::ranges::any_of(storages, [](Storage each) { return each > Storage::text; })) {
    throw Error("a batch has a column of an unknown kind");
  }
  reshape(storages, std::identity());
  std::tie(size_, has_updates_) = in.read<std::tuple<std::uint32_t, bool>>();
  read_all(in, size_, times_);
  read_all(in, size_, origins_);
  read_all(in, size_, changes_);
  for (Column& column : columns_) column.read(in, size_);
  check_size();
}

std::size_t RowBatch::text_bytes() const {
  std::size_t bytes = 0;
  for (const Column& column : columns_) bytes += column.text_bytes();
  return bytes;
}

void RowBatch::check_size() {
  full_ |= size_ >= layout_.capacity || text_bytes() >= max_heap_bytes;
  full_ |= size_ > most_rows_unchecked && bytes() >= cached_bytes;
  next_check_ = size_ + std::min(size_, most_rows_unchecked);
  if (!full_) next_check_ = std::min(next_check_, layout_.capacity);
}

BatchPtr make_row_batch(BatchLayout layout) { return std::make_shared<RowBatch>(layout); }

}  // namespace flow::sql
