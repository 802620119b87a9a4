#pragma once

// The shapes of type that flow can look inside. Formats, serialization and hashing all walk values by these.

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <type_traits>

#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

namespace flow {

/// A struct with a `BOOST_DESCRIBE_STRUCT` line.
template <class T>
concept Described = boost::describe::has_describe_members<T>::value;

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

/// A tuple, a pair or a `std::array`.
template <class T>
concept TupleLike = !Described<T> && requires { std::tuple_size<T>::value; };  // NOLINT(modernize-type-traits)

/// A container that can grow, other than a string: a vector, a set, a map.
template <class T>
concept Collection = std::ranges::sized_range<T> && !std::same_as<T, std::string> && !Described<T> &&
                     requires(T items, typename T::value_type item) { items.insert(items.end(), item); };

template <class T>
concept Composite = Described<T> || TupleLike<T>;

/// Descriptors with a `name` and a member `pointer`, in the order of the Describe line.
template <Described T>
using MembersOf =
    boost::describe::describe_members<T, boost::describe::mod_any_access | boost::describe::mod_inherited>;

/// References to the parts of a struct or a tuple, in order.
template <class T>
  requires Composite<std::remove_const_t<T>>
constexpr auto tie_parts(T& value) {
  if constexpr (Described<std::remove_const_t<T>>) {
    return [&]<template <class...> class List, class... Member>(List<Member...>) {
      return std::tie(value.*Member::pointer...);
    }(MembersOf<std::remove_const_t<T>>{});
  } else {
    return std::apply([](auto&... part) { return std::tie(part...); }, value);
  }
}

template <class T, class Visit>
constexpr void for_each_part(T& value, Visit visit) {
  std::apply([&](auto&... part) { (visit(part), ...); }, tie_parts(value));
}

template <Composite T, class Match>
constexpr bool all_parts_match(const T& left, const T& right, Match match) {
  const auto left_parts = tie_parts(left);
  const auto right_parts = tie_parts(right);
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return (match(std::get<I>(left_parts), std::get<I>(right_parts)) && ...);
  }(std::make_index_sequence<std::tuple_size_v<decltype(left_parts)>>());
}

/// The types of those parts, as a `std::tuple`.
template <Composite T>
using PartsOf = boost::mp11::mp_transform<std::remove_cvref_t, decltype(tie_parts(std::declval<T&>()))>;

/// Whether `Test<Type>::value` holds for `T`, or for any type within it. `Enclosing` ends the descent into a type that
/// holds a collection of itself.
template <template <class> class Test, class T, class... Enclosing>
consteval bool holds_type() {
  if constexpr ((std::same_as<T, Enclosing> || ...)) {  // NOLINT(bugprone-branch-clone)
    return false;
  } else if constexpr (Test<T>::value) {
    return true;
  } else if constexpr (Optional<T> || Collection<T>) {
    return holds_type<Test, typename T::value_type, T, Enclosing...>();
  } else if constexpr (Composite<T>) {
    return []<class... Part>(std::type_identity<std::tuple<Part...>>) {
      return (holds_type<Test, Part, T, Enclosing...>() || ...);
    }(std::type_identity<PartsOf<T>>{});
  } else {
    return false;
  }
}

}  // namespace flow
