#pragma once

#include "libflow/sql/catalog/catalog.hpp"
#include "libflow/sql/session.hpp"

namespace flow::sql {

/// The answer to SHOW or DESCRIBE, under Flink's column names.
Listing list(const syntax::Show& show, const Catalog& catalog);

}  // namespace flow::sql
