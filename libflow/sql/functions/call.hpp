#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "libflow/error.hpp"
#include "libflow/sql/expressions/kernel.hpp"

namespace flow::sql {

/// A call whose types are being worked out.
struct Call {
  std::string name;
  std::vector<Expression> arguments;
  Evaluation evaluation = Evaluation::strict;
  bool deterministic = true;
  /// As in `Function`.
  std::size_t arguments_read = std::numeric_limits<std::size_t>::max();

  std::size_t size() const { return arguments.size(); }
  const Type& type(std::size_t index) const { return arguments[index].type(); }

  /// Whether the arguments suit a list of parameters such as `STRING, INT?` or `ANY, NUMBER...`. If so, casts them.
  /// The words are in call.cpp.
  bool take(Text parameters);
  /// Casts an argument, unless that would change no value.
  void convert(std::size_t index, const Type& to);
  /// Converts these arguments to the type that they have in common, and returns it.
  Type unify(const std::vector<std::size_t>& indexes);
  Type unify(std::size_t first = 0, std::size_t step = 1);

  /// The value of an argument that must be a constant.
  Value constant(std::size_t index) const;
  /// One that is text, in capitals.
  std::string keyword(std::size_t index) const;
  /// `NAME(INT, STRING)`.
  std::string signature() const;
  /// Throws an `Error` that shows the call's types, and says on a second line what to do.
  [[noreturn]] void refuse(Text advice) const;

  Expression runs(std::shared_ptr<const Kernel> kernel, Type type);
  Expression runs(std::unique_ptr<Kernel> kernel, Type type);
  /// `compute` is as for `per_row`.
  Expression returns(Type type, auto compute) { return runs(per_row(std::move(compute)), std::move(type)); }
  /// For an `Evaluation` that needs no kernel.
  Expression branches(Evaluation how, Type type);
};

// For kernels. The message follows the text of the expression.
[[noreturn]] void fail(Text problem);
[[noreturn]] void fail_to_fit(const Type& type);

template <class T>
T fitting(std::optional<T> value, const Type& type) {
  if (!value) fail_to_fit(type);
  return *value;
}

/// Throws an `Error` if text of this size is more than one value may have.
void check_text_size(Int128 bytes);

}  // namespace flow::sql
