#include <algorithm>

#include <fmt/format.h>

#include "libflow/sql/binder/query_binder.hpp"
#include "libflow/sql/binder/table_binder.hpp"
#include "libflow/sql/functions/stored_values.hpp"

namespace flow::sql {
namespace {

/// The value of each column that a table's sink takes.
class Assignments {
 public:
  explicit Assignments(const TableDefinition& table) {
    for (const TableColumn& column : table.columns) {
      if (column.is_virtual) continue;
      fields_.push_back({column.name, without_lengths(column.type)});
      nullable_.push_back(column.nullable);
    }
    scope_.add("", fields_);
    values_.resize(fields_.size());
  }

  const Fields& fields() const { return fields_; }
  const Type& type_of(const syntax::Name& column) const { return fields_[index_of(column)].type; }

  std::vector<syntax::Name> unassigned(const Place& place) const {
    std::vector<syntax::Name> names;
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      if (!values_[index]) names.push_back({fields_[index].name, place});
    }
    return names;
  }

  void assign(const syntax::Name& column, const Expression& value) {
    const std::size_t index = index_of(column);
    const Type& type = fields_[index].type;
    if (values_[index]) fail_at(column.place, fmt::format("\"{}\" is given two values", column.text));
    if (!is_assignable(value.type(), type)) {
      fail_at(column.place, fmt::format("the column \"{}\" is {}, and the query gives it {}\n  Add a CAST.",
                                        column.text, to_string(type), to_string(value.type())));
    }
    values_[index] = at_place(column.place, [&] { return cast(value, type); });
  }

  /// NULL for the rest.
  Expressions values() const {
    Expressions all;
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      const Expression value = values_[index].value_or(Expression::literal({}, fields_[index].type));
      all.push_back(nullable_[index] ? value : never_null(value, fields_[index].name));
    }
    return all;
  }

 private:
  std::size_t index_of(const syntax::Name& column) const { return scope_.resolve({column.text}, column.place).index(); }

  Fields fields_;
  std::vector<bool> nullable_;
  Scope scope_;
  std::vector<std::optional<Expression>> values_;
};

}  // namespace

BoundInsert bind_insert(const syntax::Insert& insert, const Catalog& catalog) {
  const Place& place = insert.table.place;
  const TablePtr table =
      insert.options.empty() ? catalog.table(insert.table) : table_with(insert.options, insert.table, catalog);
  Assignments assignments(table->definition);
  const Scope no_columns;
  for (const auto& [value, column] : insert.partition) {
    if (!std::ranges::contains(table->definition.partitioned_by, column->text)) {
      fail_at(column->place, fmt::format(R"("{}" is not partitioned by "{}")", insert.table.text, column->text));
    }
    const Expression given = ExpressionBinder(no_columns, catalog.functions()).bind(value);
    assignments.assign(*column, at_place(value.place, [&] { return cast(given, assignments.type_of(*column)); }));
  }

  const RelationPtr query = bind_query(*insert.query, {catalog}, Ordering::kept);
  const std::vector<syntax::Name> targets = insert.columns.empty() ? assignments.unassigned(place) : insert.columns;
  if (targets.size() != query->width()) {
    std::vector<std::string> names(targets.size());
    std::ranges::transform(targets, names.begin(), &syntax::Name::text);
    fail_at(place, fmt::format("the query has {} columns, and \"{}\" takes {}: {}", query->width(), insert.table.text,
                               targets.size(), fmt::join(names, ", ")));
  }
  for (std::size_t index = 0; index < targets.size(); ++index) {
    assignments.assign(targets[index], column_of(query->fields, index));
  }
  return {place, table, projected(query, assignments.values(), names_of(assignments.fields())), insert.overwrite};
}

}  // namespace flow::sql
