#pragma once

// The binary form of values: parts in order, little-endian, each length before its items.

#include <bit>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "libflow/error.hpp"
#include "libflow/types/decimal.hpp"
#include "libflow/types/shape.hpp"
#include "messages/ids.hpp"
#include "messages/timestamp.hpp"

namespace flow {

static_assert(std::endian::native == std::endian::little);

/// A value whose bytes in memory are its binary form.
template <class T>
concept FixedWidth = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, Timestamp> ||
                     std::same_as<T, std::chrono::duration<typename T::rep, typename T::period>>;

/// `Enclosing` ends the descent into a type that holds a collection of itself.
template <class T, class... Enclosing>
consteval bool is_serializable() {
  if constexpr ((std::same_as<T, Enclosing> || ...)) {
    return true;
  } else if constexpr (Optional<T> || Collection<T>) {
    return is_serializable<typename T::value_type, T, Enclosing...>();
  } else if constexpr (Composite<T>) {
    return []<class... Part>(std::type_identity<std::tuple<Part...>>) {
      return (is_serializable<Part, T, Enclosing...>() && ...);
    }(std::type_identity<PartsOf<T>>{});
  } else {
    return FixedWidth<T> || std::same_as<T, std::string> || std::same_as<T, Decimal> || std::is_empty_v<T>;
  }
}

/// Numbers, text, times and decimals, and optionals, tuples, containers and described structs of them.
template <class T>
concept Serializable = is_serializable<T>();

/// `out` is `Bytes`, or anything else that has `append(data, size)`.
template <Serializable T, class Out>
void serialize(const T& value, Out& out) {
  if constexpr (FixedWidth<T>) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::same_as<T, Decimal>) {
    serialize(static_cast<std::uint64_t>(value.coefficient()), out);
    serialize(static_cast<std::int64_t>(value.coefficient() >> 64), out);
    serialize(static_cast<std::uint8_t>(value.scale()), out);
  } else if constexpr (std::same_as<T, std::string>) {
    serialize(std::uint64_t{value.size()}, out);
    out.append(value.data(), value.size());
  } else if constexpr (Optional<T>) {
    serialize(value.has_value(), out);
    if (value) serialize(*value, out);
  } else if constexpr (Collection<T>) {
    serialize(std::uint64_t{value.size()}, out);
    for (const auto& item : value) serialize<typename T::value_type>(item, out);
  } else if constexpr (Composite<T>) {
    for_each_part(value, [&](const auto& part) { serialize(part, out); });
  }
}

template <Serializable T>
Bytes to_bytes(const T& value) {
  Bytes out;
  serialize(value, out);
  return out;
}

/// Reads back what `serialize` wrote. Throws `Error` if the bytes run out.
class Deserializer {
 public:
  explicit Deserializer(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }

  std::string_view rest() const { return rest_; }

  template <Serializable T>
  T read() {
    T value{};
    read_into(value);
    return value;
  }

  /// A struct's members that are not described keep their values.
  template <Serializable T>
  void read_into([[maybe_unused]] T& value) {
    if constexpr (std::same_as<T, bool>) {
      value = read<std::uint8_t>() != 0;
    } else if constexpr (FixedWidth<T>) {
      std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    } else if constexpr (std::same_as<T, Decimal>) {
      const auto low = read<std::uint64_t>();
      const Int128 high = read<std::int64_t>();
      value = Decimal::from_parts(high << 64 | low, read<std::uint8_t>());
    } else if constexpr (std::same_as<T, std::string>) {
      value = take(read<std::uint64_t>());
    } else if constexpr (Optional<T>) {
      value.reset();
      if (read<bool>()) read_into(value.emplace());
    } else if constexpr (Collection<T>) {
      value.clear();
      read_items(value);
    } else if constexpr (Composite<T>) {
      for_each_part(value, [&](auto& part) { read_into(part); });
    }
  }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw Error("serialized data ends too early");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

 private:
  template <Collection T>
  void read_items(T& items) {
    for (auto left = read<std::uint64_t>(); left > 0; --left) {
      if constexpr (requires { typename T::mapped_type; }) {
        items.insert(items.end(), read<std::pair<typename T::key_type, typename T::mapped_type>>());
      } else {
        items.insert(items.end(), read<typename T::value_type>());
      }
    }
  }

  std::string_view rest_;
};

template <Serializable T>
T from_bytes(std::string_view bytes) {
  Deserializer in(bytes);
  T value = in.read<T>();
  if (!in.at_end()) throw Error("serialized data is longer than its type");
  return value;
}

}  // namespace flow
