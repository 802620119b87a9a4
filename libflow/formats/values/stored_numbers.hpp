#pragma once

// Numbers behind untyped pointers. Bytes are copied because the object may be an enum or a duration.

#include <cstdint>
#include <cstring>

#include "libflow/formats/schema.hpp"

namespace flow::formats {

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(T value, void* to) {
  std::memcpy(to, &value, sizeof value);
}

/// Calls `visit` with a zero of the C++ type that stores `type`, an integer or an enumeration.
template <class Visit>
auto with_integer_type(const Schema& type, Visit visit) {
  if (type.bytes == 8) return type.is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
  if (type.bytes == 4) return type.is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
  if (type.bytes == 2) return type.is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
  return type.is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
}

inline Int128 load_integer(const Schema& type, const void* from) {
  return with_integer_type(type, [=]<class T>(T) { return Int128{load<T>(from)}; });
}

/// False if the number is out of the type's range.
inline bool store_integer(Int128 number, const Schema& type, void* to) {
  return with_integer_type(type, [=]<class T>(T) {
    store(static_cast<T>(number), to);
    return number == static_cast<T>(number);
  });
}

}  // namespace flow::formats
