#pragma once

#include "libflow/sql/data/type.hpp"
#include "libflow/sql/syntax/tree.hpp"

namespace flow::sql {

Type bind_type(const syntax::TypeName& name);

}  // namespace flow::sql
