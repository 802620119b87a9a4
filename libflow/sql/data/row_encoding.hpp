#pragma once

// The compact form of a row, for state and for keys: its values one after the other. Equal rows have equal bytes, and
// two rows side by side are one row. A ROW's cell holds its fields in this form, an ARRAY's its elements, and a MAP's
// its keys and values in turn. Stored state depends on it: never change it.
//
// A value starts with a byte that is 0 for NULL, and otherwise one more than the number of bytes that follow, or 255
// before a 32-bit number of them. Integers are cut to the bytes that they need, so most keys fit a short string.

#include <cstring>
#include <optional>
#include <string>

#include "libflow/sql/data/row_batch.hpp"

namespace flow::sql {

void encode_null(std::string& out);
void encode(Int value, std::string& out);
void encode(double value, std::string& out);
void encode(Int128 value, std::string& out);
void encode(Text value, std::string& out);
void encode_view(const ValueView& value, std::string& out);
inline void encode_value(const Value& value, std::string& out) { encode_view(view_of(value), out); }
void encode_cell(const Column& column, std::uint32_t row, std::string& out);
/// Appends the row to `out`.
void encode_row(Columns columns, std::uint32_t row, std::string& out);

/// Encodes many rows at once, which is several times faster. As a key, the text goes into a `KeyMap<std::string, ...>`
/// and `Snapshot::add`, and has the key group that `by_columns` routes it to.
class RowEncoder {
 public:
  /// Gives the text of each of `rows`, which count up, at its position. It lasts until the next call.
  const Text* encode(Columns columns, Rows rows);
  /// The same for some of a batch's columns.
  const Text* encode(const RowBatch& batch, std::span<const std::uint32_t> columns, Rows rows);

 private:
  void put_column(const Column& column, Rows rows);

  std::vector<const Column*> chosen_;
  std::vector<std::size_t> rooms_;
  std::vector<Text> texts_;
  std::vector<char*> ends_;
  std::vector<char> bytes_;
};

/// Steps through the values of an encoded row.
class RowReader {
 public:
  explicit RowReader(Text encoded) : at_(encoded.data()), end_(at_ + encoded.size()) {}

  bool at_end() const { return at_ == end_; }
  Text rest() const { return {at_, end_}; }

  /// Empty for NULL. Text is a view of the row.
  template <class T>
  std::optional<T> read() {
    if (*at_ == 0) return ++at_, std::nullopt;
    const Text bytes = take_bytes();
    if constexpr (std::same_as<T, Text>) {
      return bytes;
    } else if constexpr (std::same_as<T, double>) {
      double value = 0;
      std::memcpy(&value, bytes.data(), sizeof value);
      return value;
    } else {
      return bytes.size() <= sizeof(Int) ? integer_in(bytes) : static_cast<T>(wide_integer_in(bytes));
    }
  }

  /// Steps over a value of any type, and gives it as a row of its own.
  Text skip() {
    const char* const start = at_;
    read<Text>();
    return {start, at_};
  }

  ValueView read_view(Storage storage);
  Value read_value(Storage storage) { return copy_of(read_view(storage)); }
  /// Adds the next value at the column's end.
  void read_into(Column& column);

 private:
  /// Of one to eight bytes.
  Int integer_in(Text bytes) const {
    std::uint64_t bits = 0;
    if (bytes.data() + sizeof bits <= end_) {
      std::memcpy(&bits, bytes.data(), sizeof bits);
    } else {
      for (std::size_t index = bytes.size(); index-- > 0;) bits = bits << 8 | static_cast<std::uint8_t>(bytes[index]);
    }
    const std::size_t spare = 64 - 8 * bytes.size();
    return static_cast<Int>(bits << spare) >> spare;
  }

  Int128 wide_integer_in(Text bytes) const {
    const auto low = static_cast<std::uint64_t>(integer_in(bytes.substr(0, sizeof(Int))));
    return Int128{integer_in(bytes.substr(sizeof(Int)))} << 64 | low;
  }

  Text take_bytes() {
    std::uint32_t size = static_cast<std::uint8_t>(*at_++) - 1;
    if (size == 254) [[unlikely]] {
      std::memcpy(&size, at_, sizeof size);
      at_ += sizeof size;
    }
    at_ += size;
    return {at_ - size, size};
  }

  const char* at_;
  const char* end_;
};

/// Adds the row's values to `out`'s columns from `first` on, and returns the index of the column after them.
std::size_t decode_row(Text encoded, RowBatch& out, std::size_t first = 0);

struct SortOrder {
  bool descending = false;
  bool nulls_first = true;
};

/// Appends bytes that compare, as text, the way that the value sorts. They cannot be decoded.
void encode_sort_key(const Column& column, std::uint32_t row, const Type& type, SortOrder order, std::string& out);
void encode_sort_key(const ValueView& value, const Type& type, SortOrder order, std::string& out);

}  // namespace flow::sql
