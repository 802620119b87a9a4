// Subqueries in expressions, each of which becomes a join.

#include <fmt/core.h>

#include "libflow/sql/binder/correlation.hpp"
#include "libflow/sql/binder/query_binder.hpp"

namespace flow::sql {
namespace {

using Kind = syntax::Expression::Kind;

bool is_test(const syntax::Expression& part) { return part.kind == Kind::exists || part.kind == Kind::in_query; }
bool is_subquery(const syntax::Expression& part) { return part.query != nullptr; }

/// The aggregate without keys that the relation is made of by projections alone, or null. It has a row even for no
/// input, which a stream cannot wait for.
RelationPtr total_below(RelationPtr relation) {
  while (relation->as<Project>() != nullptr) relation = relation->input();
  const auto* aggregate = relation->as<Aggregate>();
  return aggregate != nullptr && aggregate->keys.empty() ? relation : nullptr;
}

bool has_one_row_at_most(RelationPtr relation) {
  while (relation->as<Project>() != nullptr || relation->as<Filter>() != nullptr) relation = relation->input();
  if (const auto* sort = relation->as<Sort>()) return sort->limit.value_or(2) <= 1;
  if (const auto* values = relation->as<Values>()) return values->rows.size() == 1;
  return total_below(relation) != nullptr;
}

class Subquery {
 public:
  Subquery(Selection& selection, const syntax::Expression& part)
      : selection_(selection),
        part_(part),
        query_(bind_query(*part.query, selection.context.inner(part.place, &selection.binder.scope()))) {
    if (part.kind != Kind::in_query) return;
    const syntax::Expression& tested = part.operands.front();
    bind_subqueries(selection, tested);
    tested_ = tested.calls("ROW") ? selection.binder.bind(tested.operands) : Expressions{selection.binder.bind(tested)};
    check_width(tested_.size());
  }

  /// Keeps the rows for which the test is TRUE, or for `anti` FALSE.
  void filter(JoinKind kind) {
    if (total_below(query_)) {
      const Expression test = value();
      selection_.relation = filtered(selection_.relation, {kind == JoinKind::semi ? test : call("NOT", {test})});
      return;
    }
    join_where_true(kind);
    if (kind == JoinKind::anti && !tested_.empty()) join_where_unknown(kind);
  }

  /// What stands for the subquery in an expression.
  Expression value() {
    if (part_.kind == Kind::scalar_query) check_width(1);
    if (const RelationPtr total = total_below(query_)) {
      if (part_.kind == Kind::exists) return boolean_literal(true);
      const Expressions row = join_total(total);
      return part_.kind == Kind::scalar_query ? row.front() : all_equal(row);
    }
    if (part_.kind == Kind::scalar_query) return join_single_value();
    join_where_true(JoinKind::mark);
    Expression found = last_column();
    if (tested_.empty()) return found;
    join_where_unknown(JoinKind::mark);
    return call("OR", {found, call("AND", {last_column(), Expression::literal({}, Type::boolean())})});
  }

 private:
  void check_width(std::size_t width) const {
    if (query_->width() == width) return;
    fail_at(part_.place, fmt::format("this subquery has {} columns, and must have {}", query_->width(), width));
  }

  std::size_t left_width() const { return selection_.relation->width(); }
  Expression last_column() const { return column_of(selection_.relation->fields, left_width() - 1); }

  /// The relation's first columns, as they will be after it is joined.
  Expressions on_the_right(const RelationPtr& relation) const {
    return replace_columns(columns_of(relation->fields), shifted_by(static_cast<std::int64_t>(left_width())));
  }

  Expression all_equal(const Expressions& row) const {
    Expressions tests;
    for (const Expression& value : tested_) tests.push_back(call("=", {value, row[tests.size()]}));
    return tests.size() == 1 ? tests.front() : call("AND", std::move(tests));
  }

  void join(const RelationPtr& right, JoinKind kind, const std::optional<Expression>& test = std::nullopt) {
    const Uncorrelated free = uncorrelate(right, part_.place);
    Join join{kind, in_joined_terms(free.conditions, on_the_right(free.relation))};
    if (test) add_conjuncts(*test, join.conditions);
    selection_.relation = joined(part_.place, selection_.relation, free.relation, std::move(join));
  }

  void join_where_true(JoinKind kind) {
    if (tested_.empty()) return join(projected(query_, {}), kind);
    join(query_, kind, all_equal(on_the_right(query_)));
  }

  /// IN is unknown if no row is equal, but a NULL keeps one from being different.
  void join_where_unknown(JoinKind kind) {
    if (tested_.size() > 1) return join(query_, kind, call("IS NULL", {all_equal(on_the_right(query_))}));
    RelationPtr right = projected(query_, {call("IS NULL", columns_of(query_->fields))});
    // This join has no key of its own, so two rows at most stand for all: one for NULL, and one for any value.
    if (uncorrelate(query_, part_.place).conditions.empty()) right = distinct(right);
    join(right, kind, call("OR", {call("IS NULL", tested_), on_the_right(right).front()}));
  }

  /// Returns the query's columns.
  Expressions join_total(const RelationPtr& total) {
    Expressions row = on_the_right(total);
    for (std::size_t index = 0; index < row.size(); ++index) {
      if (total->as<Aggregate>()->calls[index].name != "COUNT") continue;
      row[index] = call("COALESCE", {row[index], Expression::literal(Int{0}, Type::bigint())});
    }
    join(total, JoinKind::left);
    return above(query_, total, row);
  }

  /// The projection's columns, given those of `total`.
  Expressions above(const RelationPtr& projection, const RelationPtr& total, const Expressions& row) const {
    if (projection == total) return row;
    return in_joined_terms(projection->as<Project>()->columns, above(projection->input(), total, row));
  }

  /// Puts `inner` for the subquery's own columns, and the selection's for the outer ones.
  Expressions in_joined_terms(const Expressions& expressions, const Expressions& inner) const {
    return replace_columns(expressions, [&](const Expression& column) {
      if (column.index() < first_outer_column) return inner[column.index()];
      return selection_.binder.lift(moved_to(column.index() - first_outer_column, column), part_.place);
    });
  }

  Expression join_single_value() {
    RelationPtr single = query_;
    if (!has_one_row_at_most(query_)) {
      single = aggregated(part_.place, query_, {{}, {aggregate_call("SINGLE_VALUE", columns_of(query_->fields))}});
    }
    Expression value = on_the_right(single).front();
    join(single, JoinKind::left);
    return value;
  }

  Selection& selection_;
  const syntax::Expression& part_;
  RelationPtr query_;
  /// What stands before IN.
  Expressions tested_;
};

void add_conjuncts(const syntax::Expression& condition, std::vector<const syntax::Expression*>& conjuncts) {
  if (!condition.calls("AND")) return conjuncts.push_back(&condition);
  for (const syntax::Expression& part : condition.operands) add_conjuncts(part, conjuncts);
}

}  // namespace

void bind_subqueries(Selection& selection, const syntax::Expression& expression) {
  for_each_part(expression, is_subquery, [&](const syntax::Expression& part) {
    at_place(part.place, [&] { selection.binder.define(part, Subquery(selection, part).value()); });
  });
}

void bind_filter(Selection& selection, const syntax::Expression& condition, std::string_view clause) {
  std::vector<const syntax::Expression*> conjuncts;
  add_conjuncts(condition, conjuncts);
  Expressions conditions;
  for (const syntax::Expression* conjunct : conjuncts) {
    const bool negated = conjunct->calls("NOT") && conjunct->operands.size() == 1;
    if (const syntax::Expression& test = negated ? conjunct->operands.front() : *conjunct; is_test(test)) {
      at_place(test.place, [&] { Subquery(selection, test).filter(negated ? JoinKind::anti : JoinKind::semi); });
    } else {
      bind_subqueries(selection, *conjunct);
      add_conjuncts(selection.binder.bind_condition(*conjunct, clause), conditions);
    }
  }
  selection.relation = filtered(selection.relation, std::move(conditions));
}

}  // namespace flow::sql
