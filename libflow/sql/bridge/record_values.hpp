#pragma once

// SQL's values as those of a C++ type, and back.

#include <string>

#include "libflow/formats/schema.hpp"
#include "libflow/sql/data/value.hpp"

namespace flow::sql {

/// A `Decimal` is a DECIMAL(38, 18), unless `given` has a DECIMAL in its place. A `Timestamp` is a TIMESTAMP_LTZ(3),
/// a described enum a STRING, and a struct or a tuple a ROW.
Type type_of(const Schema& schema, const Type* given = nullptr);

// `type` is from `type_of`. Both throw an `Error` for a value that the other side cannot hold.

/// Text may be built in `scratch`.
ValueView value_of(const void* object, const Schema& schema, const Type& type, std::string& scratch);
void assign(void* object, const Schema& schema, const Type& type, const ValueView& value);

}  // namespace flow::sql
