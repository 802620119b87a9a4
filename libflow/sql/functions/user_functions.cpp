#include "libflow/sql/functions/user_functions.hpp"

#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/functions/call.hpp"

namespace flow::sql {

void UserFunctions::add(Text name, UserFunction function) {
  if (!functions_.emplace(in_capitals(name), std::move(function)).second) {
    throw Error("the function " + std::string(name) + " has been added already");
  }
}

Expression UserFunctions::bind(Call& call) const {
  const UserFunction& function = functions_.at(call.name);
  if (!std::ranges::equal(call.arguments, function.parameters, is_assignable, &Expression::type)) {
    std::string types;
    for (const Type& type : function.parameters) types += (types.empty() ? "" : ", ") + to_string(type);
    call.refuse("It takes (" + types + ").");
  }
  for (std::size_t index = 0; index < call.size(); ++index) call.convert(index, function.parameters[index]);
  call.evaluation = Evaluation::with_nulls;
  return call.returns(function.result,
                      [compute = function.compute, values = std::vector<ValueView>(call.size())](Frame& frame) mutable {
                        for (std::size_t index = 0; index < values.size(); ++index) values[index] = frame.view(index);
                        return compute(values);
                      });
}

}  // namespace flow::sql
