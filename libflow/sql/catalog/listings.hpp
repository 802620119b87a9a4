#pragma once

#include "libflow/sql/catalog/catalog.hpp"
#include "libflow/sql/session.hpp"

namespace flow::sql {

/// The answer to SHOW or DESCRIBE, under Flink's column names.
Listing list(const syntax::Show& show, const Catalog& catalog);
/// A CREATE TABLE for a table that has only plain columns, as one that AS SELECT has made.
std::string declaration_of(const TableDefinition& table);

}  // namespace flow::sql
