#include "libflow/sql/binder/query_binder.hpp"

#include <fmt/core.h>

#include "libflow/sql/syntax/cursor.hpp"

namespace flow::sql {
namespace {

RelationPtr bind_other_body(const syntax::Query& query, const Context& context, Ordering ordering) {
  if (const auto* values = std::get_if<syntax::Values>(&query.body)) return bind_values(*values, query.place, context);
  if (const auto* inner = std::get_if<syntax::QueryPtr>(&query.body)) return bind_query(**inner, context, ordering);
  return bind_set_operation(std::get<syntax::SetOperation>(query.body), query.place, context);
}

}  // namespace

Context Context::inner(const Place& place, const Scope* outer_columns) const {
  syntax::check_depth(depth + 1, place);
  return {catalog, this, {}, outer_columns, depth + 1};
}

RelationPtr bind_query(const syntax::Query& query, const Context& context, Ordering ordering) {
  Context own = context.inner(query.place, context.outer);
  for (const syntax::NamedQuery& named : query.with) {
    RelationPtr relation = bind_named_query(named, own);
    if (!own.named_queries.try_emplace(named.name.text, std::move(relation)).second) {
      fail_at(named.name.place, fmt::format("this WITH names \"{}\" twice", named.name.text));
    }
  }
  if (const auto* select = std::get_if<syntax::Select>(&query.body)) {
    Source from = select->from ? bind_from(*select->from, own) : one_empty_row(query.place);
    return bind_select(*select, query, std::move(from), own, ordering);
  }

  const bool sorts = !query.order.empty() || query.limit || query.offset > 0;
  Source body{bind_other_body(query, own, sorts ? Ordering::dropped : ordering), {}};
  if (!sorts) return body.relation;
  body.scope.add("", body.relation->fields);
  const syntax::Select all{.items = {{{syntax::Expression::Kind::star, query.place}}}};
  return bind_select(all, query, std::move(body), own, ordering);
}

RelationPtr bind_named_query(const syntax::NamedQuery& named, const Context& context) {
  const RelationPtr relation = bind_query(*named.query, context.inner(named.name.place, nullptr));
  return projected(relation, columns_of(relation->fields), names_of(renamed(relation->fields, named.columns)));
}

Source one_empty_row(const Place& place) {
  return {make_relation(place, Values{std::vector<Expressions>(1)}, {}, {}), {}};
}

Fields renamed(Fields fields, const std::vector<syntax::Name>& names) {
  if (!names.empty() && names.size() != fields.size()) {
    fail_at(names.front().place, fmt::format("these are {} names for {} columns", names.size(), fields.size()));
  }
  for (std::size_t index = 0; index < names.size(); ++index) fields[index].name = names[index].text;
  return fields;
}

}  // namespace flow::sql
