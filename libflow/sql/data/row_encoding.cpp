#include "libflow/sql/data/row_encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace flow::sql {
namespace {

constexpr std::size_t longest_short_text = 253;
/// Enough for any value but text, whose bytes come on top.
constexpr std::size_t widest_head = 1 + sizeof(Int128);

// Each `put` returns the end of the value, but may write up to `widest_head` bytes.

/// With room for a sign.
std::size_t bytes_needed(Int value) { return static_cast<std::size_t>(71 - __builtin_clrsbl(value)) / 8; }

template <class T>
char* put_first_bytes(T value, std::size_t count, char* at) {
  *at = static_cast<char>(count + 1);
  std::memcpy(at + 1, &value, sizeof value);
  return at + 1 + count;
}

char* put(Int value, char* at) { return put_first_bytes(value, bytes_needed(value), at); }

char* put(Int128 value, char* at) {
  if (value == static_cast<Int>(value)) return put(static_cast<Int>(value), at);
  return put_first_bytes(value, sizeof(Int) + bytes_needed(static_cast<Int>(value >> 64)), at);
}

char* put(double value, char* at) {
  // Adding zero turns -0 into 0.
  return put_first_bytes(std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value + 0.0, sizeof value, at);
}

char* put_length(std::size_t length, char* at) {
  if (length > longest_short_text) {
    put_first_bytes(static_cast<std::uint32_t>(length), longest_short_text + 1, at);
    return at + 1 + sizeof(std::uint32_t);
  }
  *at = static_cast<char>(length + 1);
  return at + 1;
}

char* put(Text value, char* at) { return std::ranges::copy(value, put_length(value.size(), at)).out; }

void encode_number(auto value, std::string& out) {
  std::array<char, widest_head> bytes;
  out.append(bytes.data(), static_cast<std::size_t>(put(value, bytes.data()) - bytes.data()));
}

}  // namespace

void encode_null(std::string& out) { out += '\0'; }
void encode(Int value, std::string& out) { encode_number(value, out); }
void encode(double value, std::string& out) { encode_number(value, out); }
void encode(Int128 value, std::string& out) { encode_number(value, out); }

void encode(Text value, std::string& out) {
  std::array<char, widest_head> head;
  out.append(head.data(), static_cast<std::size_t>(put_length(value.size(), head.data()) - head.data())).append(value);
}

void encode_view(const ValueView& value, std::string& out) {
  const auto encode_held = [&]<class T>(T held) {
    if constexpr (std::is_empty_v<T>) {
      encode_null(out);
    } else {
      encode(held, out);
    }
  };
  std::visit(encode_held, value);
}

void encode_cell(const Column& column, std::uint32_t row, std::string& out) {
  if (column.is_null(row)) return encode_null(out);
  with_storage(column.storage(), [&]<class T>(T) { encode(column.get<T>(row), out); });
}

void encode_row(Columns columns, std::uint32_t row, std::string& out) {
  for (const Column* column : columns) encode_cell(*column, row, out);
}

const Text* RowEncoder::encode(Columns columns, Rows rows) {
  if (rows.empty()) return texts_.data();
  if (texts_.size() <= rows.back()) texts_.resize(rows.back() + 1);
  std::size_t heads = 0;
  for (const Column* column : columns) heads += 1 + column->cell_bytes();
  // Each row gets room for its widest form, so that the columns can be written one at a time.
  rooms_.assign(rows.size(), heads);
  std::size_t total = heads * rows.size();
  for (const Column* column : columns) {
    if (column->storage() != Storage::text) continue;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const std::size_t size = column->is_null(rows[index]) ? 0 : column->get<Text>(rows[index]).size();
      rooms_[index] += size;
      total += size;
    }
  }
  if (bytes_.size() <= total) bytes_.resize(total + 1);

  ends_.resize(rows.size());
  char* start = bytes_.data();
  for (std::size_t index = 0; index < rows.size(); ++index) ends_[index] = std::exchange(start, start + rooms_[index]);
  for (const Column* column : columns) put_column(*column, rows);
  start = bytes_.data();
  for (std::size_t index = 0; index < rows.size(); start += rooms_[index++])
    texts_[rows[index]] = {start, ends_[index]};
  return texts_.data();
}

void RowEncoder::put_column(const Column& column, Rows rows) {
  with_storage(column.storage(), [&, has_nulls = column.has_nulls()]<class T>(T) {
    const T* const values = column.data<T>();
    char** end = ends_.data();
    for (const std::uint32_t row : rows) {
      if (has_nulls && column.is_null(row)) {
        *(*end)++ = 0;
      } else {
        *end = put(values[row], *end);
      }
      ++end;
    }
  });
}

const Text* RowEncoder::encode(const RowBatch& batch, std::span<const std::uint32_t> columns, Rows rows) {
  if (rows.empty()) return texts_.data();
  chosen_.clear();
  for (const std::uint32_t index : columns) chosen_.push_back(&batch.column(index));
  return encode(chosen_, rows);
}

ValueView RowReader::read_view(Storage storage) {
  return with_storage(storage, [&]<class T>(T) {
    const std::optional<T> value = this->read<T>();
    return value ? ValueView(*value) : ValueView();
  });
}

void RowReader::read_into(Column& column) {
  with_storage(column.storage(), [&]<class T>(T) {
    if (const std::optional<T> value = this->read<T>()) return column.push(*value);
    column.push_null();
  });
}

[[gnu::flatten]] std::size_t decode_row(Text encoded, RowBatch& out, std::size_t first) {
  for (RowReader reader(encoded); !reader.at_end();) reader.read_into(out.column(first++));
  return first;
}

}  // namespace flow::sql
