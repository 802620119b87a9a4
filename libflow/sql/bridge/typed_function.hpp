#pragma once

#include <functional>
#include <tuple>
#include <type_traits>

#include "libflow/sql/bridge/record_values.hpp"
#include "libflow/sql/functions/user_functions.hpp"

namespace flow::sql {

/// Fills `parameters`, a tuple. False if a value is NULL, and its parameter is no optional.
bool assign_parameters(void* parameters, const Schema& schema, const Type& type, std::span<const ValueView> values);

/// The second parameter only says what the function's types are.
template <class Function, class Result, class... Parameter>
UserFunction typed_function(Function function, std::type_identity<std::function<Result(Parameter...)>>) {
  using Parameters = std::tuple<std::remove_cvref_t<Parameter>...>;
  const Type taken = type_of(schema_of<Parameters>());
  const Type given = type_of(schema_of<std::remove_cvref_t<Result>>());
  return {types_of(taken.fields), given,
          [=, parameters = Parameters(), scratch = std::string()](std::span<const ValueView> values) mutable {
            if (!assign_parameters(&parameters, schema_of<Parameters>(), taken, values)) return Value();
            const std::remove_cvref_t<Result> result = std::apply(function, parameters);
            return copy_of(value_of(&result, schema_of<std::remove_cvref_t<Result>>(), given, scratch));
          }};
}

}  // namespace flow::sql
