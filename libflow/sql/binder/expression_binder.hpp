#pragma once

#include <map>
#include <optional>
#include <string>

#include "libflow/sql/binder/relation.hpp"
#include "libflow/sql/binder/scope.hpp"

namespace flow::sql {

/// Gives expressions their columns and types, over a relation that grows as its query's clauses are bound.
///
/// Aggregates, OVER and subqueries are not its business: each has been made a column of the relation before.
class ExpressionBinder {
 public:
  ExpressionBinder(const Scope& scope, const UserFunctions* functions) : scope_(scope), functions_(functions) {}

  Expression bind(const syntax::Expression& expression) const;
  Expressions bind(const std::vector<syntax::Expression>& expressions) const;
  /// `clause` is for the message if it is no BOOLEAN.
  Expression bind_condition(const syntax::Expression& condition, std::string_view clause) const;
  AggregateCall bind_aggregate(const syntax::Expression& call) const;
  SortKey bind(const syntax::SortItem& item) const;

  /// Says that `value`, of the relation's columns, stands for this part of the syntax tree.
  void define(const syntax::Expression& part, const Expression& value);
  /// From now on the relation is an aggregate, whose first columns are these expressions of the scope's.
  void group_by(Expressions keys) { keys_ = std::move(keys); }
  /// An expression of the scope's columns, as one of the relation's.
  Expression lift(const Expression& value, const Place& place) const;
  /// Names that the scope lacks may now be the aliases of these items, unless that is null.
  void use_aliases(const std::vector<syntax::SelectItem>* items) { aliases_ = items; }

  const Scope& scope() const { return scope_; }

 private:
  Expression bind_part(const syntax::Expression& expression) const;
  Expression bind_unplaced(const syntax::Expression& expression) const;
  Expression bind_name(const syntax::Expression& name) const;
  Expression bind_call(const syntax::Expression& call) const;
  Expression bind_case_of(const syntax::Expression& call) const;

  const Scope& scope_;
  const UserFunctions* functions_;
  std::map<const syntax::Expression*, Expression> defined_;
  std::optional<Expressions> keys_;
  /// Null while an alias's own expression is bound.
  mutable const std::vector<syntax::SelectItem>* aliases_ = nullptr;
};

/// Calls `visit` for each outermost part that `is_wanted`. It looks into OVER, but not into subqueries.
void for_each_part(const syntax::Expression& expression, bool (*is_wanted)(const syntax::Expression&),
                   const std::function<void(const syntax::Expression&)>& visit);

/// The number in a constant of an integer type, or the milliseconds in a constant interval.
std::int64_t constant_number(const Expression& value, const Place& place, std::string_view what);

/// NULL comes first unless the order is descending, or the item says otherwise.
SortOrder order_of(const syntax::SortItem& item);

}  // namespace flow::sql
