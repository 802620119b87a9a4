#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

Expression bind_case(Call& call) {
  if (call.size() % 2 == 0) call.arguments.push_back(null_literal());
  std::vector<std::size_t> results = {call.size() - 1};
  for (std::size_t when = 0; when + 1 < call.size(); when += 2) {
    if (!is_assignable(call.type(when), Type::boolean())) {
      throw Error("a condition must be BOOLEAN, but " + to_string(call.arguments[when]) + " is " +
                  to_string(call.type(when)));
    }
    results.push_back(when + 1);
  }
  call.name = "CASE";
  const Type type = call.unify(results);
  return call.branches(Evaluation::case_when, type);
}

/// `IS TRUE` and its kin.
template <Int wanted, bool negated>
bool is_truth(Frame& frame, Int value) {
  return (!frame.is_null(0) && value == wanted) != negated;
}

}  // namespace

void add_logic(FunctionTable& table) {
  table.bind("AND(BOOLEAN, BOOLEAN...)",
             [](Call& call) { return call.branches(Evaluation::conjunction, Type::boolean()); });
  table.bind("OR(BOOLEAN, BOOLEAN...)",
             [](Call& call) { return call.branches(Evaluation::disjunction, Type::boolean()); });
  table.add("NOT(BOOLEAN) BOOLEAN", [](Int value) { return value == 0; });

  table.add("IS NULL|IS UNKNOWN(ANY) BOOLEAN", [](Frame& frame) { return frame.is_null(0); }).with_nulls();
  table.add("IS NOT NULL|IS NOT UNKNOWN(ANY) BOOLEAN", [](Frame& frame) { return !frame.is_null(0); }).with_nulls();
  table.add("IS TRUE(BOOLEAN) BOOLEAN", is_truth<1, false>).with_nulls();
  table.add("IS NOT TRUE(BOOLEAN) BOOLEAN", is_truth<1, true>).with_nulls();
  table.add("IS FALSE(BOOLEAN) BOOLEAN", is_truth<0, false>).with_nulls();
  table.add("IS NOT FALSE(BOOLEAN) BOOLEAN", is_truth<0, true>).with_nulls();

  table.bind("CASE(ANY, ANY, ANY...)", bind_case);
  table.bind("IF(BOOLEAN, ANY, ANY)", bind_case);
  const auto coalesce = [](Call& call) {
    const Type type = call.unify();
    return call.branches(Evaluation::coalesce, type);
  };
  table.bind("COALESCE(ANY, ANY...)", coalesce);
  table.bind("IFNULL(ANY, ANY)", coalesce);
  table.bind("NULLIF(ANY, ANY)", [](Call& call) {
    return sql::call("CASE", {sql::call("=", call.arguments), null_literal(), call.arguments[0]});
  });
  table.bind("TYPEOF(ANY)", [](Call& call) { return string_literal(to_string(call.type(0))); });
}

}  // namespace flow::sql
