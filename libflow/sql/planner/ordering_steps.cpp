// The assembler's operators that keep rows: Top-N, sessions, OVER and ORDER BY.

#include <fmt/format.h>

#include "libflow/sql/operators/over.hpp"
#include "libflow/sql/operators/ranking.hpp"
#include "libflow/sql/planner/assembler.hpp"

namespace flow::sql {
namespace {

std::string describe(const Expressions& partition, const std::vector<SortKey>& order) {
  return (partition.empty() ? "" : " for each " + to_string(partition)) +
         (order.empty() ? "" : " by " + to_string(order));
}

std::string describe(const Over& over) {
  std::vector<std::string> calls;
  if (!over.aggregates.empty()) calls.push_back(to_string(over.aggregates));
  for (const PlaceCall& call : over.functions) {
    const std::string distance = call.arguments.empty() ? "" : fmt::format(" at {}", call.distance);
    calls.push_back(fmt::format("{}({}){}", call.name, to_string(call.arguments), distance));
  }
  const OverFrame& frame = over.frame;
  return fmt::format("Over {}{}, {} {} PRECEDING{}", fmt::join(calls, ", "), describe(frame.partition, frame.order),
                     frame.by_rows ? "ROWS" : "RANGE", frame.preceding ? to_string(*frame.preceding) : "UNBOUNDED",
                     frame.whole ? " and FOLLOWING" : "");
}

std::vector<SortKeys::Key> sort_keys(std::span<const SortKey> order, const Positions& positions) {
  std::vector<SortKeys::Key> keys;
  for (const SortKey& key : order) keys.push_back({positions[keys.size()], key.value.type(), key.order});
  return keys;
}

/// What a bounded RANGE counts in.
Expression measure_of(const OverFrame& frame, const Place& place) {
  const Type& distance = frame.preceding->type();
  if (!frame.order.empty() && !frame.order.front().order.descending) {
    const Expression& first = frame.order.front().value;
    const bool times = first.type().is_timestamp() && first.type().ticks_per_milli() == 1;
    if (times ? distance.id == TypeId::day_interval : first.type().is_integer() && distance.is_integer()) return first;
  }
  refuse_at(place, "this RANGE", "It needs an ascending TIMESTAMP(3) and an interval, or an integer and a number.");
}

PlaceFunction place_function(const PlaceCall& call, Expressions& kept) {
  using Kind = PlaceFunction::Kind;
  if (call.name == "ROW_NUMBER") return {Kind::row_number};
  if (call.arguments.empty()) return {call.name == "RANK" ? Kind::rank : Kind::dense_rank};
  return {Kind::lag, call.distance, index_in(kept, call.arguments[0]), index_in(kept, call.arguments[1])};
}

}  // namespace

Assembler::Stream Assembler::build(const Request& request, const TopN& top) {
  using Kind = TopNStrategy::Kind;
  const Relation& relation = *request.relation;
  const TopNStrategy strategy = analysis_.strategy(relation, top);
  const Traits& traits = analysis_.traits(request.input());
  const bool deduplicates = strategy.kind == Kind::first_row || strategy.kind == Kind::last_row;
  const bool by_arrival = deduplicates && !traits.of(top.order.front().value).is_event_time();
  const std::vector<SortKey> order =
      by_arrival || strategy.kind == Kind::first_row ? std::vector<SortKey>() : top.order;

  const ColumnSet kept = request.input_columns();
  Uses uses{.key = top.partition, .kept = columns_of(relation.fields, kept), .sorted_by = values_of(order)};
  if (strategy.given) uses.time = strategy.given->end;
  if (strategy.kind == Kind::first_row && !by_arrival) uses.time = top.order.front().value;
  uses.can_be_late = uses.time.has_value();
  const Feed input = feed(request.input(), uses);

  const auto rank = static_cast<std::uint32_t>(relation.width() - 1);
  const bool by_latest_time =
      top.order.size() == 1 && top.order[0].order.descending && traits.of(top.order[0].value).is_time();
  const Ranking ranking{sort_keys(order, input.sorted_by), top.limit,
                        top.limit > 1 && columns_in(request.wanted).contains(rank), by_latest_time && top.limit == 1,
                        input.stream.updating};
  Results results;
  results.add_own(relation.fields, kept);
  results.stands_for(rank, Expression::literal(Int{1}, Type::bigint()));
  if (ranking.numbered) results.add_own(relation.fields, {rank});

  const std::string text = fmt::format("Top {}{}", top.limit, describe(top.partition, top.order));
  if (strategy.given) {
    return add_keyed(request, "window-top-n", text + ", when the window closes", {input}, results,
                     [&](KeyedSetup keyed) {
                       return window_top_n(std::move(keyed), ends_of_windows(strategy.given->zoned), ranking);
                     });
  }
  return add_keyed(request, deduplicates ? "deduplicate" : "top-n", text, {input}, results, [&](KeyedSetup keyed) {
    // A LIMIT that forgot its rows would give more.
    if (!top.order.empty() && !analysis_.batch()) keyed.ttl = settings_.state_ttl;
    return strategy.kind == Kind::first_row ? first_row(std::move(keyed)) : top_n(std::move(keyed), ranking);
  });
}

Assembler::Stream Assembler::build_sessions(const Request& request, const Windowing& windows) {
  const Relation& relation = *request.relation;
  if (analysis_.traits(request.input()).of(windows.time).role == Role::processing_time) {
    refuse_at(relation.place,
              "SESSION in processing time, other than directly under GROUP BY its partition and window,");
  }
  const ColumnSet kept = request.input_columns();
  const Feed input = feed(
      request.input(),
      {.key = windows.partition, .kept = columns_of(relation.fields, kept), .time = windows.time, .can_be_late = true});
  Results results;
  results.add_own(relation.fields, kept);
  results.add_own(relation.fields, from_to(request.input()->width(), relation.width()));
  const std::string text =
      fmt::format("Assign {}{}", windows.description, describe(windows.partition, {{windows.time}}));
  return add_keyed(request, "sessions", text, {input}, results, [&](KeyedSetup keyed) {
    return session_assignment(std::move(keyed), {nullptr, windows.gap, windows.time.type()});
  });
}

Assembler::Stream Assembler::build(const Request& request, const Over& over) {
  return build_ordered(request, over, false);
}

Assembler::Stream Assembler::build(const Request& request, const Sort& sort) {
  return build_ordered(request, {{.order = sort.order, .by_rows = true}}, true);
}

Assembler::Stream Assembler::build_ordered(const Request& request, const Over& over, bool only_sorts) {
  using Pace = OverSettings::Pace;
  const Relation& relation = *request.relation;
  const OverFrame& frame = over.frame;
  const std::optional<Expression> time =
      frame.whole ? std::nullopt : analysis_.pacing_time(relation, frame.order, only_sorts ? "ORDER BY" : "OVER");
  OverSettings window{.pace = Pace::end_of_input, .by_rows = frame.by_rows, .whole = frame.whole};
  if (time) window.pace = analysis_.traits(request.input()).of(*time).is_event_time() ? Pace::watermark : Pace::arrival;
  if (frame.preceding) window.preceding = std::get<Int>(frame.preceding->value());

  const ColumnSet passed_on = request.input_columns();
  Uses uses{.key = frame.partition, .kept = columns_of(relation.fields, passed_on)};
  if (window.pace == Pace::watermark) uses.time = time;
  if (!frame.by_rows && window.preceding > 0) {
    const Expression measure = measure_of(frame, relation.place);
    if (!time) uses.time = measure;
  } else if (!frame.by_rows && window.preceding && !time) {
    refuse_at(relation.place, "a RANGE of only the CURRENT ROW, other than of a time attribute,");
  }
  uses.can_be_late = window.pace == Pace::watermark;
  const std::vector<SortKey> order(frame.order.begin() + (time ? 1 : 0), frame.order.end());
  uses.sorted_by = values_of(order);
  window.aggregates = replace_columns(
      over.aggregates, [&](const Expression& column) { return moved_to(index_in(uses.kept, column), column); });
  for (const PlaceCall& call : over.functions) window.functions.push_back(place_function(call, uses.kept));

  Results results;
  results.add_own(relation.fields, passed_on);
  for (std::size_t column = passed_on.size(); column < uses.kept.size(); ++column) results.add(uses.kept[column]);
  window.kept = results.types();
  results.add_own(relation.fields, from_to(request.input()->width(), relation.width()));

  const Feed input = feed(request.input(), uses);
  window.order = sort_keys(order, input.sorted_by);
  const std::string text = only_sorts ? "Sort" + describe({}, frame.order) : describe(over);
  return add_keyed(request, only_sorts ? "sort" : "over", text, {input}, results, [&](KeyedSetup keyed) {
    keyed.lag = tie_lag;
    keyed.waits_for_end = window.pace == Pace::end_of_input;
    if (!analysis_.batch()) keyed.ttl = settings_.state_ttl;
    return over_window(std::move(keyed), window);
  });
}

}  // namespace flow::sql
