#pragma once

#include <map>
#include <string>

#include "libflow/sql/binder/expression_binder.hpp"
#include "libflow/sql/catalog/catalog.hpp"

namespace flow::sql {

/// What a query can see. Each level of nesting has its own.
struct Context {
  const Catalog& catalog;
  /// The context around this one, with more named queries.
  const Context* parent = nullptr;
  std::map<std::string, RelationPtr> named_queries = {};
  /// The columns of the query around a subquery.
  const Scope* outer = nullptr;
  int depth = 0;

  Context inner(const Place& place, const Scope* outer_columns) const;
};

/// Whether an ORDER BY without a LIMIT means anything, as it does only for a whole statement.
enum class Ordering : std::uint8_t { kept, dropped };

RelationPtr bind_query(const syntax::Query& query, const Context& context, Ordering ordering = Ordering::dropped);
/// The same under the names that a WITH or a view gives its columns.
RelationPtr bind_named_query(const syntax::NamedQuery& named, const Context& context);

// The binder's parts, which call each other.

/// A relation with the names of its columns.
struct Source {
  RelationPtr relation;
  Scope scope;
};

Source bind_from(const syntax::TableReference& table, const Context& context);
/// What a SELECT without FROM reads.
Source one_empty_row(const Place& place);
/// Throws unless there are as many names as columns, or none.
Fields renamed(Fields fields, const std::vector<syntax::Name>& names);

/// `function` is TUMBLE, HOP, CUMULATE or SESSION, and `lengths` are its intervals in order.
Windowing bind_windows(const std::string& function, const Expression& time, std::span<const syntax::Expression> lengths,
                       const Place& place);
RelationPtr windowed(const Place& place, const RelationPtr& input, Windowing windows);

/// A SELECT that is being bound. Each clause extends the relation.
struct Selection {
  const syntax::Select& select;
  const Context& context;
  Place place;
  RelationPtr relation;
  ExpressionBinder binder;
  /// The expressions that are computed last: the select list, QUALIFY and ORDER BY.
  std::vector<const syntax::Expression*> outputs = {};
};

/// Keeps the rows that meet a condition, which may have subqueries.
void bind_filter(Selection& selection, const syntax::Expression& condition, std::string_view clause);
/// Joins each subquery in the expression, so that it can be bound.
void bind_subqueries(Selection& selection, const syntax::Expression& expression);
/// Does nothing if the SELECT has neither GROUP BY nor aggregates.
void bind_grouping(Selection& selection);
void bind_over_windows(Selection& selection);

/// Gives the select list, and sorts it as `query` says.
RelationPtr bind_select(const syntax::Select& select, const syntax::Query& query, Source from, const Context& context,
                        Ordering ordering);
RelationPtr bind_set_operation(const syntax::SetOperation& operation, const Place& place, const Context& context);
RelationPtr bind_values(const syntax::Values& values, const Place& place, const Context& context);

}  // namespace flow::sql
