#include "libflow/sql/bridge/typed_function.hpp"

namespace flow::sql {

bool assign_parameters(void* parameters, const Schema& schema, const Type& type, std::span<const ValueView> values) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Schema::Field& parameter = schema.fields[index];
    if (is_null(values[index]) && !parameter.type().is_nullable()) return false;
    assign(parameter.in(parameters), parameter.type(), type.part(index), values[index]);
  }
  return true;
}

}  // namespace flow::sql
