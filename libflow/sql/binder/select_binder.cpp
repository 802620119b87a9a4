#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "libflow/sql/binder/query_binder.hpp"

namespace flow::sql {
namespace {

using Kind = syntax::Expression::Kind;

class SelectList {
 public:
  SelectList(const std::vector<syntax::SelectItem>& items, const ExpressionBinder& binder) {
    for (const auto& [value, alias] : items) {
      if (value.kind != Kind::star) {
        add(binder.bind(value), alias ? alias->text : name_for(value));
        continue;
      }
      if (alias) fail_at(alias->place, "* cannot have an alias");
      for (const Scope::Entry& entry : binder.scope().expand(value))
        add(binder.lift(entry.value, value.place), entry.name);
      if (columns.size() > Relation::max_columns) break;
    }
  }

  /// The column that an item of ORDER BY stands for by its name or its number.
  std::optional<std::size_t> find(const syntax::Expression& item) const {
    if (item.kind == Kind::name && item.path.size() == 1) {
      const auto named = std::ranges::find(names, item.path.front());
      if (named != names.end()) return named - names.begin();
    }
    if (item.kind != Kind::number) return std::nullopt;
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (item.text == std::to_string(index + 1)) return index;
    }
    fail_at(item.place, fmt::format("a number here must be that of a column, from 1 to {}", names.size()));
  }

  Expressions columns;
  std::vector<std::string> names;

 private:
  std::string name_for(const syntax::Expression& value) const {
    if (value.kind == Kind::name) return value.path.back();
    return value.kind == Kind::field ? value.text : fmt::format("EXPR${}", columns.size());
  }

  /// A name that is taken gets a number, from 0.
  void add(Expression column, const std::string& name) {
    std::string unique = name;
    while (!next_numbers_.try_emplace(unique).second) unique = name + std::to_string(next_numbers_[name]++);
    columns.push_back(std::move(column));
    names.push_back(std::move(unique));
  }

  std::map<std::string, std::size_t> next_numbers_;
};

/// Adds what is sorted by, but not selected, to the list's columns.
std::vector<SortKey> bind_order(const std::vector<syntax::SortItem>& items, const Selection& selection,
                                SelectList& list) {
  std::vector<SortKey> order;
  for (const syntax::SortItem& item : items) {
    std::optional<std::size_t> index = list.find(item.value);
    if (!index) index = index_in(list.columns, selection.binder.bind(item.value));
    if (selection.select.distinct && *index >= list.names.size()) {
      fail_at(item.value.place, "with DISTINCT, ORDER BY can use only what is selected");
    }
    order.push_back({moved_to(*index, list.columns[*index]), order_of(item)});
  }
  return order;
}

}  // namespace

RelationPtr bind_select(const syntax::Select& select, const syntax::Query& query, Source from, const Context& context,
                        Ordering ordering) {
  from.scope.outer = context.outer;
  Selection selection{select, context, query.place, from.relation, {from.scope, context.catalog.functions()}};
  for (const syntax::SelectItem& item : select.items) selection.outputs.push_back(&item.value);
  if (select.qualify) selection.outputs.push_back(&*select.qualify);
  for (const syntax::SortItem& item : query.order) selection.outputs.push_back(&item.value);

  if (select.where) bind_filter(selection, *select.where, "WHERE");
  bind_grouping(selection);
  if (select.having) {
    selection.binder.use_aliases(&select.items);
    bind_filter(selection, *select.having, "HAVING");
    selection.binder.use_aliases(nullptr);
  }
  for (const syntax::Expression* output : selection.outputs) bind_subqueries(selection, *output);
  bind_over_windows(selection);

  SelectList list(select.items, selection.binder);
  selection.binder.use_aliases(&select.items);
  if (select.qualify) {
    Expressions conditions;
    add_conjuncts(selection.binder.bind_condition(*select.qualify, "QUALIFY"), conditions);
    selection.relation = filtered(selection.relation, std::move(conditions));
  }
  Sort sort{bind_order(query.order, selection, list), query.limit, query.offset};

  RelationPtr result = projected(selection.relation, list.columns, list.names);
  if (select.distinct) result = distinct(result);
  if (sort.limit || sort.offset > 0 || (!sort.order.empty() && ordering == Ordering::kept)) {
    const Place place = query.order.empty() ? query.place : query.order.front().value.place;
    result = extended(place, std::move(sort), result);
  }
  return narrowed(result, list.names.size());
}

}  // namespace flow::sql
