#pragma once

// A type described at run time, so that the codecs are compiled once and not in every user's file.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>

#include "libflow/types/decimal.hpp"
#include "libflow/types/shape.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// How to reach the parts of a value through an untyped pointer. Get one from `schema_of`.
class Schema {
 public:
  /// Scalars come first. A duration is its count, and an enum that is not described is an integer.
  enum class Kind : std::uint8_t {
    null,
    boolean,
    integer,
    floating,
    decimal,
    timestamp,
    enumeration,
    text,
    optional,
    structure,
    tuple,
    list,
    map,  ///< With text for keys. Other maps are lists of pairs.
  };

  /// Looked up late, so that a type can hold a collection of itself.
  using Lookup = const Schema& (*)();

  struct Field {
    std::string name;  ///< In a tuple, the index.
    std::size_t offset;
    Lookup type;

    void* in(void* whole) const { return static_cast<std::byte*>(whole) + offset; }
    const void* in(const void* whole) const { return static_cast<const std::byte*>(whole) + offset; }
  };

  struct Enumerator {
    std::string_view name;
    Int128 value;
  };

  Kind kind = Kind::null;

  /// Of an integer, a floating-point number or an enumeration.
  std::size_t bytes = 0;
  bool is_signed = false;
  std::vector<Enumerator> enumerators;

  /// Of a structure or a tuple.
  std::vector<Field> fields;

  /// Of an optional, a list or a map.
  Lookup element = nullptr;
  void (*clear)(void* container) = nullptr;

  /// Of an optional: its value, or null.
  const void* (*value_if_any)(const void* optional) = nullptr;
  /// Of an optional: its value, which is made if there is none.
  void* (*engage)(void* optional) = nullptr;

  /// Of a list or a map.
  void (*for_each)(const void* items, const std::function<void(const void*)>& visit) = nullptr;
  /// Adds an element at the end, once `fill` has set it.
  void (*add)(void* items, const std::function<void(void*)>& fill) = nullptr;

  bool is_scalar() const { return kind <= Kind::text; }
  bool is_composite() const { return kind == Kind::structure || kind == Kind::tuple; }
  bool is_nullable() const { return kind == Kind::optional || kind == Kind::null; }
  const Schema& without_optional() const { return kind == Kind::optional ? element().without_optional() : *this; }
};

template <class T>
const Schema& schema_of();

namespace schema_detail {

template <class T>
concept ChronoDuration = std::same_as<T, std::chrono::duration<typename T::rep, typename T::period>>;

template <class T>
concept Scalar =
    (std::integral<T> && sizeof(T) <= sizeof(std::int64_t)) || std::is_enum_v<T> ||
    boost::mp11::mp_contains<boost::mp11::mp_list<float, double, std::string, Decimal, Timestamp, std::monostate>,
                             T>::value;

/// A map's element has a constant key, which could not be filled in.
template <class T>
struct Fillable : std::type_identity<T> {};
template <class Key, class Value>
struct Fillable<std::pair<const Key, Value>> : std::type_identity<std::pair<Key, Value>> {};

template <class T, class... Enclosing>
consteval bool is_formattable() {
  if constexpr (Scalar<T> || (std::same_as<T, Enclosing> || ...)) {
    return true;
  } else if constexpr (ChronoDuration<T>) {
    return Scalar<typename T::rep>;
  } else if constexpr (Optional<T> || Collection<T>) {
    return is_formattable<typename Fillable<typename T::value_type>::type, T, Enclosing...>();
  } else if constexpr (Composite<T> && std::is_default_constructible_v<T>) {
    return []<class... Part>(std::type_identity<std::tuple<Part...>>) {
      return (is_formattable<Part, T, Enclosing...>() && ...);
    }(std::type_identity<PartsOf<T>>{});
  } else {
    return false;
  }
}

template <class T>
void describe_integer(Schema& schema) {
  schema.kind = Schema::Kind::integer;
  schema.bytes = sizeof(T);
  schema.is_signed = std::is_signed_v<T>;
}

template <class T>
void describe_enum(Schema& schema) {
  describe_integer<std::underlying_type_t<T>>(schema);
  if constexpr (boost::describe::has_describe_enumerators<T>::value) {
    schema.kind = Schema::Kind::enumeration;
    boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>([&](auto enumerator) {
      schema.enumerators.push_back({enumerator.name, static_cast<Int128>(enumerator.value)});
    });
  }
}

template <class T>
void describe_composite(Schema& schema) {
  schema.kind = Described<T> ? Schema::Kind::structure : Schema::Kind::tuple;
  T sample{};
  for_each_part(sample, [&]<class Part>(Part& part) {
    const auto offset =
        reinterpret_cast<std::byte*>(std::addressof(part)) - reinterpret_cast<std::byte*>(std::addressof(sample));
    schema.fields.push_back({std::to_string(schema.fields.size()), static_cast<std::size_t>(offset), &schema_of<Part>});
  });
  if constexpr (Described<T>) {
    auto field = schema.fields.begin();
    boost::mp11::mp_for_each<MembersOf<T>>([&](auto member) { (field++)->name = member.name; });
  }
}

template <class T>
void describe_optional(Schema& schema) {
  schema.kind = Schema::Kind::optional;
  schema.element = &schema_of<typename T::value_type>;
  schema.clear = [](void* self) { static_cast<T*>(self)->reset(); };
  schema.value_if_any = [](const void* self) -> const void* {
    const T& optional = *static_cast<const T*>(self);
    return optional ? std::addressof(*optional) : nullptr;
  };
  schema.engage = [](void* self) -> void* {
    T& optional = *static_cast<T*>(self);
    return std::addressof(optional ? *optional : optional.emplace());
  };
}

template <class T>
void describe_collection(Schema& schema) {
  using Element = typename Fillable<typename T::value_type>::type;
  constexpr bool keyed_by_text = requires(T items) {
    requires std::same_as<typename T::key_type, std::string>;
    items.at(std::string());
  };
  schema.kind = keyed_by_text ? Schema::Kind::map : Schema::Kind::list;
  schema.element = &schema_of<Element>;
  schema.clear = [](void* self) { static_cast<T*>(self)->clear(); };
  schema.for_each = [](const void* self, const std::function<void(const void*)>& visit) {
    for (const typename T::value_type& item : *static_cast<const T*>(self)) visit(std::addressof(item));
  };
  schema.add = [](void* self, const std::function<void(void*)>& fill) {
    T& items = *static_cast<T*>(self);
    Element item{};
    fill(std::addressof(item));
    items.insert(items.end(), std::move(item));
  };
}

template <class T>
Schema describe() {
  Schema schema;
  if constexpr (std::same_as<T, bool>) {
    schema.kind = Schema::Kind::boolean;
  } else if constexpr (std::integral<T>) {
    describe_integer<T>(schema);
  } else if constexpr (std::floating_point<T>) {
    schema.kind = Schema::Kind::floating;
    schema.bytes = sizeof(T);
  } else if constexpr (std::same_as<T, Decimal>) {
    schema.kind = Schema::Kind::decimal;
  } else if constexpr (std::same_as<T, Timestamp>) {
    schema.kind = Schema::Kind::timestamp;
  } else if constexpr (std::same_as<T, std::string>) {
    schema.kind = Schema::Kind::text;
  } else if constexpr (ChronoDuration<T>) {
    schema = describe<typename T::rep>();
  } else if constexpr (std::is_enum_v<T>) {
    describe_enum<T>(schema);
  } else if constexpr (Optional<T>) {
    describe_optional<T>(schema);
  } else if constexpr (Collection<T>) {
    describe_collection<T>(schema);
  } else if constexpr (Composite<T>) {
    describe_composite<T>(schema);
  }
  return schema;
}

}  // namespace schema_detail

/// A type that can be read from files and written to them.
template <class T>
concept Formattable = schema_detail::is_formattable<T>();

/// Lives as long as the program. Any thread may call it.
template <class T>
const Schema& schema_of() {
  static_assert(
      Formattable<T>,
      "flow cannot read or write this type as CSV or JSON. Give each struct in it a default constructor and a "
      "BOOST_DESCRIBE_STRUCT(Name, (), (field, ...)) line, and build it from numbers, std::string, Decimal, "
      "Timestamp, durations, enums, optionals, tuples and containers.");
  static const Schema schema = schema_detail::describe<std::conditional_t<Formattable<T>, T, std::monostate>>();
  return schema;
}

}  // namespace flow
