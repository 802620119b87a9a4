#include "libflow/sql/data/column.hpp"

#include <algorithm>
#include <cstring>

#include "libflow/types/serialization.hpp"

namespace flow::sql {

ValueView Column::view(std::uint32_t row) const {
  if (is_null(row)) return {};
  return with_storage(storage_, [&]<class T>(T) { return ValueView(get<T>(row)); });
}

void Column::push_view(const ValueView& value) {
  if (sql::is_null(value)) return push_null();
  with_storage(storage_, [&]<class T>(T) { push(std::get<T>(value)); });
}

void Column::append(const Column& other, Rows rows) {
  const std::uint32_t first = size_;
  reserve(first + static_cast<std::uint32_t>(rows.size()));
  size_ += static_cast<std::uint32_t>(rows.size());
  if (other.has_nulls_) {
    for (std::uint32_t index = 0; index < rows.size(); ++index) {
      if (other.is_null(rows[index])) set_null(first + index);
    }
  }
  with_storage(storage_, [&]<class T>(T) {
    const T* const from = other.data<T>();
    T* to = data<T>() + first;
    for (const std::uint32_t row : rows) {
      if constexpr (std::same_as<T, Text>) {
        *to++ = other.is_null(row) ? Text() : arena_.keep(from[row]);
      } else {
        *to++ = from[row];
      }
    }
  });
}

void Column::reset(std::uint32_t size) {
  truncate(0);
  arena_.clear();
  reserve(size);
  size_ = size;
}

void Column::borrow(const Column& other, Rows rows) {
  if (other.has_nulls_) {
    for (const std::uint32_t row : rows) {
      if (other.is_null(row)) set_null(row);
    }
  }
  with_storage(storage_, [&]<class T>(T) {
    const T* const from = other.data<T>();
    T* const to = data<T>();
    for (const std::uint32_t row : rows) to[row] = from[row];
  });
}

void Column::truncate(std::uint32_t size) {
  if (size >= size_) return;
  if (has_nulls_) std::fill(nulls_.begin() + size, nulls_.begin() + size_, 0);
  has_nulls_ &= size > 0;
  size_ = size;
}

void Column::write(Bytes& out) const {
  serialize(has_nulls_, out);
  if (has_nulls_) out.append(reinterpret_cast<const char*>(nulls_.data()), size_);
  if (storage_ != Storage::text) {
    out.append(reinterpret_cast<const char*>(cells_.data()), size_ * cell_bytes());
    return;
  }
  for (std::uint32_t row = 0; row < size_; ++row) {
    const Text text = is_null(row) ? Text() : get<Text>(row);
    serialize(static_cast<std::uint32_t>(text.size()), out);
    out += text;
  }
}

void Column::read(Deserializer& in, std::uint32_t size) {
  reset(size);
  has_nulls_ = in.read<bool>();
  if (has_nulls_) std::ranges::copy(in.take(size), nulls_.begin());
  if (storage_ != Storage::text) {
    std::ranges::copy(in.take(size * cell_bytes()), data<char>());
    return;
  }
  for (std::uint32_t row = 0; row < size; ++row) data<Text>()[row] = arena_.keep(in.take(in.read<std::uint32_t>()));
}

void Column::grow(std::uint32_t size) {
  capacity_ = std::max({size, capacity_ * 2, 8U});
  cells_.resize(capacity_ * cell_bytes());
  nulls_.resize(capacity_);
}

}  // namespace flow::sql
