#pragma once

#include <functional>
#include <optional>
#include <type_traits>

#include <boost/describe/class.hpp>

#include "libflow/state/key_map.hpp"

namespace flow {

/// A record of one of two streams. Exactly one member is set. An operator with two inputs reads the union of both.
template <class Left, class Right>
struct Either {
  std::optional<Left> left = {};
  std::optional<Right> right = {};

  friend bool operator==(const Either&, const Either&) = default;

  BOOST_DESCRIBE_CLASS(Either, (), (left, right), (), ())
};

template <class Left, class Right, class LeftKeyOf, class RightKeyOf>
struct KeyOfEither {
  using LeftResult = std::invoke_result_t<const LeftKeyOf&, const Left&>;
  using RightResult = std::invoke_result_t<const RightKeyOf&, const Right&>;
  using Result = std::conditional_t<std::same_as<LeftResult, RightResult>, LeftResult, KeyType<LeftKeyOf, Left>>;

  LeftKeyOf left;
  RightKeyOf right;

  Result operator()(const Either<Left, Right>& record) const {
    if (record.left) return static_cast<Result>(std::invoke(left, *record.left));
    return static_cast<Result>(std::invoke(right, *record.right));
  }
};

}  // namespace flow
