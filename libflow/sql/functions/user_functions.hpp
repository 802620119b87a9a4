#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "libflow/sql/expressions/expression.hpp"

namespace flow::sql {

struct Call;

struct UserFunction {
  std::vector<Type> parameters;
  Type result;
  /// Each subtask has its own copy. It gets NULLs too.
  std::function<Value(std::span<const ValueView>)> compute;
};

/// The scalar functions that a program has added. They go before built-in ones of the same name.
class UserFunctions {
 public:
  /// Throws an `Error` if the name, in any letter case, has been added before.
  void add(Text name, UserFunction function);

  // These take the name in capitals.
  bool has(const std::string& name) const { return functions_.contains(name); }
  Expression bind(Call& call) const;

 private:
  std::map<std::string, UserFunction> functions_;
};

}  // namespace flow::sql
