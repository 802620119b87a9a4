#pragma once

#include <type_traits>
#include <utility>

#include "libflow/types/shape.hpp"

namespace flow {
namespace describe_detail {

/// Initializes any one member of `T`. It is no base of `T`, so the members of those count one by one.
template <class T, std::size_t>
struct AnyMember {
  template <class Member>
    requires(!std::is_base_of_v<Member, T>)
  operator Member() const;
};

template <class T, std::size_t... I>
consteval bool takes_initializers(std::index_sequence<I...>) {
  return requires { T{AnyMember<T, I>()...}; };
}

template <class T>
struct HasUnlistedMember : std::false_type {};

template <Described T>
  requires std::is_aggregate_v<T>
struct HasUnlistedMember<T> : std::bool_constant<takes_initializers<T>(
                                  std::make_index_sequence<boost::mp11::mp_size<MembersOf<T>>::value + 1>())> {};

}  // namespace describe_detail

/// A member that its Describe line leaves out would be lost in a checkpoint and between processes, and ignored in a
/// key. Only plain structs can be checked: a class with a constructor is taken at its word.
template <class T>
constexpr void check_fully_described() {
  static_assert(!holds_type<describe_detail::HasUnlistedMember, T>(),
                "flow: a struct has a member that its BOOST_DESCRIBE_STRUCT line leaves out, and that would be lost. "
                "Add it to that line");
}

}  // namespace flow
