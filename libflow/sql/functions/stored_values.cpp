#include "libflow/sql/functions/stored_values.hpp"

#include "libflow/sql/functions/call.hpp"

namespace flow::sql {

Type without_lengths(Type type) {
  if (type.id == TypeId::string || type.id == TypeId::binary) return {type.id};
  for (Field& field : type.fields) field.type = without_lengths(std::move(field.type));
  return type;
}

Expression never_null(Expression value, const std::string& column) {
  Call call{"NOT_NULL", {std::move(value)}, Evaluation::with_nulls};
  return call.returns(call.type(0), [column](Frame& frame) {
    if (frame.is_null(0))
      fail("the column " + column +
           " is NOT NULL, but the value is NULL\n  Use COALESCE, or leave such rows out with WHERE.");
    return frame.view(0);
  });
}

}  // namespace flow::sql
