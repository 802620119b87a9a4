#pragma once

// A type's binary form, described so that data from an older version of the type can be read.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/types/serialization.hpp"

namespace flow {

struct LayoutNode {
  /// `struct`, `tuple`, `optional`, `list`, `text`, or a type of fixed width such as `int64`.
  std::string type;
  std::uint32_t width = 0;
  /// How many subtrees follow.
  std::uint32_t parts = 0;
  /// For a member of a struct: its name, and its default if it has one.
  std::string name = {};
  std::optional<Bytes> fallback = {};

  friend bool operator==(const LayoutNode&, const LayoutNode&) = default;
};
BOOST_DESCRIBE_STRUCT(LayoutNode, (), (type, width, parts, name, fallback))

/// A tree, with each node before its parts.
using Layout = std::vector<LayoutNode>;

/// Such as `{total: int64, names: list of text}`.
std::string to_string(const Layout& layout);

/// Turns values of one layout into values of another, in which structs may have gained or reordered members.
class Migration {
 public:
  /// Throws an `Error` that starts with `what` and names the difference, if there is any other.
  Migration(Layout from, Layout to, std::string_view what);

  bool changes_anything() const { return changes_; }
  /// `values` holds any number of them.
  Bytes apply(std::string_view values) const;

 private:
  Layout from_;
  Layout to_;
  bool changes_;
};

namespace layout_detail {

template <class T>
std::string scalar_name() {
  const std::string bits = std::to_string(8 * sizeof(T));
  if constexpr (std::same_as<T, bool>) {
    return "bool";
  } else if constexpr (std::same_as<T, char>) {
    return "char";
  } else if constexpr (std::is_floating_point_v<T>) {
    return "float" + bits;
  } else if constexpr (std::is_integral_v<T>) {
    return (std::is_signed_v<T> ? "int" : "uint") + bits;
  } else if constexpr (std::is_enum_v<T>) {
    return "enum" + bits;
  } else if constexpr (std::same_as<T, Timestamp>) {
    return "timestamp";
  } else {
    return scalar_name<typename T::rep>() + " of " + std::to_string(T::period::num) + "/" +
           std::to_string(T::period::den) + " s";
  }
}

template <class T>
void append(Layout& layout);

template <class T, class Member>
void append_member(Layout& layout) {
  using Part = std::remove_cvref_t<decltype(std::declval<T&>().*Member::pointer)>;
  const std::size_t node = layout.size();
  append<Part>(layout);
  layout[node].name = Member::name;
  if constexpr (std::default_initializable<T>) layout[node].fallback = to_bytes(T{}.*Member::pointer);
}

template <class T>
void append(Layout& layout) {
  if constexpr (FixedWidth<T>) {
    layout.push_back({scalar_name<T>(), sizeof(T)});
  } else if constexpr (std::same_as<T, Decimal>) {
    layout.push_back({"decimal", static_cast<std::uint32_t>(to_bytes(Decimal()).size())});
  } else if constexpr (std::same_as<T, std::string>) {
    layout.push_back({"text"});
  } else if constexpr (Optional<T> || Collection<T>) {
    layout.push_back({Optional<T> ? "optional" : "list", 0, 1});
    append<typename T::value_type>(layout);
  } else if constexpr (Described<T>) {
    layout.push_back({"struct", 0, boost::mp11::mp_size<MembersOf<T>>::value});
    boost::mp11::mp_for_each<MembersOf<T>>([&]<class Member>(Member) { append_member<T, Member>(layout); });
  } else if constexpr (TupleLike<T>) {
    layout.push_back({"tuple", 0, std::tuple_size_v<T>});
    [&]<class... Part>(std::type_identity<std::tuple<Part...>>) {
      (append<Part>(layout), ...);
    }(std::type_identity<PartsOf<T>>());
  } else {
    layout.push_back({"struct"});
  }
}

}  // namespace layout_detail

template <Serializable T>
const Layout& layout_of() {
  static const Layout layout = [] {
    Layout nodes;
    layout_detail::append<T>(nodes);
    return nodes;
  }();
  return layout;
}

Bytes pack(const Layout& layout, std::string_view value);
/// The value in `packed`, in the binary form that `layout` describes.
Bytes unpack(std::string_view packed, const Layout& layout, std::string_view what);

/// The value together with its layout.
template <Serializable T>
Bytes pack(const T& value) {
  return pack(layout_of<T>(), to_bytes(value));
}

/// Sets the described members of `value`. Throws an `Error` that starts with `what` if its type has changed too much.
template <Serializable T>
void unpack_into(T& value, std::string_view packed, std::string_view what) {
  const Bytes bytes = unpack(packed, layout_of<T>(), what);
  Deserializer(bytes).read_into(value);
}

template <Serializable T>
T unpack(std::string_view packed, std::string_view what) {
  T value{};
  unpack_into(value, packed, what);
  return value;
}

}  // namespace flow
