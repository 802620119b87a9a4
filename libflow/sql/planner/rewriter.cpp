#include "libflow/sql/planner/rewriter.hpp"

#include <algorithm>

namespace flow::sql {
namespace {

/// Takes the conditions that `fit` out of the list.
Expressions take_if(Expressions& conditions, const auto& fit) {
  Expressions taken;
  Expressions left;
  for (const Expression& condition : conditions) (fit(condition) ? taken : left).push_back(condition);
  conditions = std::move(left);
  return taken;
}

Expressions take_within(Expressions& conditions, std::size_t first, std::size_t end) {
  return take_if(conditions, [&](const Expression& condition) {
    return condition.is_deterministic() && reads_only(condition, first, end);
  });
}

/// If so, the condition fails where all the columns from `first` on are NULL.
bool compares_column_from(std::size_t first, const Expression& condition) {
  const auto is_such_a_column = [&](const Expression& argument) {
    const Expression& value = argument.is_call("CAST") ? argument.arguments().front() : argument;
    return is_column(value) && value.index() >= first;
  };
  const std::array<Text, 6> comparisons = {"=", "<>", "<", "<=", ">", ">="};
  return std::ranges::any_of(comparisons, [&](Text name) { return condition.is_call(name); }) &&
         std::ranges::any_of(condition.arguments(), is_such_a_column);
}

/// What a comparison of the rank with a constant says.
struct RankBound {
  std::uint64_t highest = 0;
  /// Whether all ranks up to that pass.
  bool says_no_more = false;
};

std::optional<RankBound> as_rank_bound(const Expression& condition, std::size_t rank) {
  if (condition.kind() != Expression::Kind::call || condition.arguments().size() != 2) return std::nullopt;
  const bool mirrored = !is_column(condition.arguments()[0]);
  const Expression& column = condition.arguments()[mirrored ? 1 : 0];
  const Expression& constant = condition.arguments()[mirrored ? 0 : 1];
  if (!is_column(column) || column.index() != rank || !constant.is_constant() || !constant.type().is_integer()) {
    return std::nullopt;
  }
  const bool below = condition.is_call(mirrored ? ">" : "<");
  const bool equal = condition.is_call("=");
  const Value number = evaluate_constant(constant);
  if (is_null(number) || (!below && !equal && !condition.is_call(mirrored ? ">=" : "<="))) return std::nullopt;
  const Int highest = std::max<Int>(std::get<Int>(number), 0) - (below ? 1 : 0);
  return RankBound{static_cast<std::uint64_t>(std::max<Int>(highest, 0)), !equal || highest <= 1};
}

RelationPtr with_scan_limit(const RelationPtr& relation, std::uint64_t limit) {
  if (const auto* scan = relation->as<Scan>()) {
    return make_relation(relation->place, Scan{scan->table, limit}, {}, relation->fields);
  }
  if (relation->as<Project>() == nullptr) return relation;
  return make_relation(relation->place, relation->what, {with_scan_limit(relation->input(), limit)}, relation->fields);
}

RelationPtr first_rows(const RelationPtr& input, TopN top, std::uint64_t offset) {
  RelationPtr rows = extended(input->place, std::move(top), input, {{"ROW_NUMBER", Type::bigint()}});
  if (offset > 0) {
    const Expression rank = column_of(rows->fields, input->width());
    rows = filtered(rows, {call(">", {rank, Expression::literal(static_cast<Int>(offset), Type::bigint())})});
  }
  return narrowed(rows, input->width());
}

class Rewriter {
 public:
  Rewriter(Analysis& analysis, bool only_final_rows) : analysis_(analysis), only_final_rows_(only_final_rows) {}

  /// The relation's rows that meet the conditions.
  RelationPtr rewrite(const RelationPtr& relation, Expressions conditions = {}) {
    // Each case takes the conditions that it can move further down.
    const auto visit = [&](const auto& what) { return this->rewrite(*relation, what, conditions); };
    const RelationPtr result = at_place(relation->place, [&] { return std::visit(visit, relation->what); });
    return filtered(finalized(result), std::move(conditions));
  }

 private:
  static RelationPtr with_inputs(const Relation& relation, std::vector<RelationPtr> inputs) {
    return make_relation(relation.place, relation.what, std::move(inputs), relation.fields);
  }

  /// In batch mode: counts each row until the end, and then repeats it.
  RelationPtr finalized(const RelationPtr& relation) {
    if (!only_final_rows_ || !analysis_.traits(relation).updating) return relation;
    const RelationPtr counts =
        aggregated(relation->place, relation, {columns_of(relation->fields), {aggregate_call("COUNT", {})}});
    const Repeat repeat{column_of(counts->fields, relation->width())};
    return narrowed(extended(relation->place, repeat, counts), relation->width());
  }

  RelationPtr rewrite(const Relation& relation, const auto&, Expressions&) {
    std::vector<RelationPtr> inputs;
    inputs.reserve(relation.inputs.size());
    for (const RelationPtr& input : relation.inputs) inputs.push_back(rewrite(input));
    return with_inputs(relation, std::move(inputs));
  }

  RelationPtr rewrite(const Relation& relation, const Filter& filter, Expressions& conditions) {
    Expressions all;
    for (const Expression& condition : filter.conditions) add_conjuncts(condition, all);
    append(all, std::exchange(conditions, {}));
    return rewrite(relation.input(), std::move(all));
  }

  RelationPtr rewrite(const Relation& relation, const Project& project, Expressions& conditions) {
    const Expressions movable = take_if(conditions, [&](const Expression& condition) {
      const Expression below = replace_columns(condition, by_values(project.columns));
      const auto is_passed_on = [&](std::uint32_t column) { return is_column(project.columns[column]); };
      return below.is_deterministic() && (!is_long(below) || std::ranges::all_of(columns_in(condition), is_passed_on));
    });
    return with_inputs(relation, {rewrite(relation.input(), replace_columns(movable, by_values(project.columns)))});
  }

  RelationPtr rewrite(const Relation& relation, const Unnest&, Expressions& conditions) {
    return with_inputs(relation, {rewrite(relation.input(), take_within(conditions, 0, relation.input()->width()))});
  }

  RelationPtr rewrite(const Relation& relation, const Join& original, Expressions& conditions) {
    Join join = original;
    const std::size_t left_width = relation.input()->width();
    const bool right_is_closed = join.as_of.has_value();
    Expressions left;
    Expressions right;
    const auto needs_right = [&](const Expression& condition) { return compares_column_from(left_width, condition); };
    if (join.kind == JoinKind::left && std::ranges::any_of(conditions, needs_right)) join.kind = JoinKind::inner;
    // A condition after the join can go to a side that is never filled with NULLs, and one in ON to a side whose rows
    // do not appear without a partner.
    if (join.kind == JoinKind::inner) append(join.conditions, take_within(conditions, 0, SIZE_MAX));
    if (!gives_single_rows(join.kind, right_side)) left = take_within(conditions, 0, left_width);
    if (join.kind == JoinKind::right && !right_is_closed) right = take_within(conditions, left_width, SIZE_MAX);
    if (!gives_single_rows(join.kind, left_side) || join.kind == JoinKind::semi) {
      append(left, take_within(join.conditions, 0, left_width));
    }
    if (!gives_single_rows(join.kind, right_side) && !right_is_closed) {
      append(right, take_within(join.conditions, left_width, SIZE_MAX));
    }
    right = replace_columns(right, shifted_by(-static_cast<std::int64_t>(left_width)));
    std::vector<RelationPtr> inputs = {rewrite(relation.inputs[left_side], std::move(left)),
                                       Rewriter(analysis_, only_final_rows_ && !right_is_closed)
                                           .rewrite(relation.inputs[right_side], std::move(right))};
    return make_relation(relation.place, std::move(join), std::move(inputs), relation.fields);
  }

  RelationPtr rewrite(const Relation& relation, const Over& over, Expressions& conditions) {
    const RelationPtr input = rewrite(relation.input());
    const bool only_numbers =
        over.aggregates.empty() && over.functions.size() == 1 && over.functions[0].name == "ROW_NUMBER";
    std::optional<std::uint64_t> limit;
    std::erase_if(conditions, [&](const Expression& condition) {
      const std::optional<RankBound> bound = only_numbers ? as_rank_bound(condition, input->width()) : std::nullopt;
      if (bound) limit = std::min(limit.value_or(bound->highest), bound->highest);
      return bound && bound->says_no_more;
    });
    if (!limit) return with_inputs(relation, {input});
    return make_relation(relation.place, TopN{over.frame.partition, over.frame.order, *limit}, {input},
                         relation.fields);
  }

  RelationPtr rewrite(const Relation& relation, const Sort& sort, Expressions&) {
    RelationPtr rows = rewrite(relation.input());
    if (!sort.limit && sort.offset == 0) return with_inputs(relation, {rows});
    if (!sort.limit && !analysis_.batch()) refuse_at(relation.place, "on a stream, OFFSET without LIMIT");

    const std::uint64_t limit = sort.limit.value_or(INT64_MAX) + sort.offset;
    if (sort.order.empty()) rows = with_scan_limit(rows, limit);
    if (!analysis_.batch() || sort.order.empty()) return first_rows(rows, {{}, sort.order, limit}, sort.offset);
    // An offset counts the rows once they are sorted, since the ranks of a Top-N would move with each new row.
    if (sort.limit) rows = finalized(first_rows(rows, {{}, sort.order, limit}, 0));
    rows = extended(relation.place, Sort{sort.order}, rows);
    return sort.offset > 0 ? first_rows(rows, {{}, {}, limit}, sort.offset) : rows;
  }

  Analysis& analysis_;
  /// In batch mode, except for the versions that a temporal join reads.
  bool only_final_rows_;
};

}  // namespace

RelationPtr rewrite(const RelationPtr& relation, Analysis& analysis) {
  return Rewriter(analysis, analysis.batch()).rewrite(relation);
}

}  // namespace flow::sql
