#include <algorithm>

#include <fmt/core.h>

#include "libflow/sql/binder/query_binder.hpp"

namespace flow::sql {
namespace {

/// One frame's calls, and the parts of the query that they stand for.
struct Group {
  Over over;
  Place place;
  std::vector<const syntax::Expression*> aggregates = {};
  std::vector<const syntax::Expression*> functions = {};
};

/// A named window can extend only one that stands before it.
OverFrame bind_frame(const syntax::OverClause& clause,
                     std::span<const std::pair<syntax::Name, syntax::OverClause>> named, const ExpressionBinder& binder,
                     int depth = 0) {
  OverFrame frame;
  if (clause.base) {
    const auto base = std::ranges::find(named, clause.base->text, [](const auto& window) { return window.first.text; });
    if (base == named.end() || depth > syntax::max_depth) {
      fail_at(clause.base->place, fmt::format("there is no window \"{}\"", clause.base->text));
    }
    frame = bind_frame(base->second, {named.begin(), base}, binder, depth + 1);
  }
  append(frame.partition, binder.bind(clause.partition));
  for (const syntax::SortItem& item : clause.order) frame.order.push_back(binder.bind(item));
  if (clause.unit.empty()) return frame;
  frame.whole = clause.whole;
  frame.by_rows = clause.unit == "ROWS" && !clause.whole;
  frame.preceding.reset();
  if (!clause.preceding) return frame;

  const Expression distance = binder.bind(*clause.preceding);
  const Place& place = clause.preceding->place;
  const std::int64_t number = constant_number(distance, place, "what stands before PRECEDING");
  if (number < 0) fail_at(place, "a frame cannot start after the current row");
  if (frame.by_rows && !distance.type().is_integer()) fail_at(place, "ROWS needs a number\n  For a time, use RANGE.");
  frame.preceding = Expression::literal(number, distance.type());
  return frame;
}

PlaceCall bind_place_call(const syntax::Expression& call, const ExpressionBinder& binder) {
  if (call.distinct || call.filter) throw Error(call.text + " takes neither DISTINCT nor FILTER");
  const Expressions arguments = binder.bind(call.operands);
  if (call.calls("ROW_NUMBER") || call.calls("RANK") || call.calls("DENSE_RANK")) {
    if (!arguments.empty()) throw Error(call.text + " takes no arguments");
    return {call.text};
  }
  if (!call.calls("LAG") && !call.calls("LEAD")) refuse_at(call.place, call.text + " with OVER");
  if (arguments.empty() || arguments.size() > 3) throw Error(call.text + " takes a value, a distance and a default");
  const std::int64_t distance = arguments.size() > 1 ? constant_number(arguments[1], call.place, "the distance") : 1;
  if (distance < 0) throw Error("the distance cannot be negative");
  const Expression fallback = arguments.size() > 2 ? arguments[2] : null_literal();
  const std::optional<Type> type = common_type(arguments[0].type(), fallback.type());
  if (!type) throw Error(fmt::format("the default of {} must suit {}", call.text, to_string(arguments[0].type())));
  return {call.text, {cast(arguments[0], *type), cast(fallback, *type)}, static_cast<std::uint64_t>(distance)};
}

void add_to_its_group(const syntax::Expression& call, const Selection& selection, std::vector<Group>& groups) {
  OverFrame frame = bind_frame(*call.over, selection.select.windows, selection.binder);
  frame.whole &= is_aggregate(call.text);
  if (call.calls("LEAD")) {
    for (SortKey& key : frame.order) key.order = {!key.order.descending, !key.order.nulls_first};
  }
  auto group = std::ranges::find_if(groups, [&](const Group& other) { return other.over.frame == frame; });
  if (group == groups.end()) group = groups.insert(group, {{std::move(frame)}, call.place});
  if (is_aggregate(call.text)) {
    group->over.aggregates.push_back(selection.binder.bind_aggregate(call));
    group->aggregates.push_back(&call);
  } else {
    group->over.functions.push_back(at_place(call.place, [&] { return bind_place_call(call, selection.binder); }));
    group->functions.push_back(&call);
  }
}

}  // namespace

void bind_over_windows(Selection& selection) {
  std::vector<Group> groups;
  for (const syntax::Expression* output : selection.outputs) {
    for_each_part(
        *output, [](const syntax::Expression& part) { return part.over != nullptr; },
        [&](const syntax::Expression& call) { add_to_its_group(call, selection, groups); });
  }
  for (const Group& group : groups) {
    Fields added;
    for (const AggregateCall& call : group.over.aggregates) added.push_back({to_string(call), call.type});
    for (const PlaceCall& call : group.over.functions) {
      added.push_back({call.name, call.arguments.empty() ? Type::bigint() : call.arguments.front().type()});
    }
    std::size_t column = selection.relation->width();
    selection.relation = extended(group.place, group.over, selection.relation, added);
    for (const auto* parts : {&group.aggregates, &group.functions}) {
      for (const syntax::Expression* part : *parts) {
        selection.binder.define(*part, column_of(selection.relation->fields, column++));
      }
    }
  }
}

}  // namespace flow::sql
