#pragma once

#include "libflow/sql/binder/relation.hpp"
#include "libflow/sql/catalog/catalog.hpp"

namespace flow::sql {

/// Checks a table's columns, watermark, keys and options. With `AS SELECT`, its columns are those of `query`.
TablePtr bind_table(const syntax::CreateTable& statement, const Catalog& catalog, const Fields& query = {});
/// A table of the catalog's, with the options of a hint over its own.
TablePtr table_with(const std::vector<syntax::Option>& options, const syntax::Name& name, const Catalog& catalog);
TablePtr table_of_stream(const std::string& name, RowStream stream);

struct BoundInsert {
  Place place;
  TablePtr table;
  /// Of the columns that the table's sink takes.
  RelationPtr rows;
  bool overwrite = false;
};

BoundInsert bind_insert(const syntax::Insert& insert, const Catalog& catalog);

}  // namespace flow::sql
