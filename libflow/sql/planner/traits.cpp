#include "libflow/sql/planner/traits.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flow::sql {
namespace {

bool is_of_window(const ColumnTraits& column) { return column.role >= Role::window_start; }

/// The input's traits, for a relation that gives its columns and perhaps more. Only some of them keep their roles.
Traits widened(const Relation& relation, const Traits& input, const auto& keeps_role) {
  Traits traits{input.columns, input.updating};
  for (std::uint32_t index = 0; index < traits.columns.size(); ++index) {
    if (!keeps_role(index, traits.columns[index])) traits.columns[index] = {};
  }
  traits.columns.resize(relation.width());
  return traits;
}

bool keeps_any(std::uint32_t, const ColumnTraits&) { return true; }
bool keeps_windows(std::uint32_t, const ColumnTraits& column) { return is_of_window(column); }

auto keeps_only(const std::optional<Expression>& time) {
  return
      [time](std::uint32_t index, const ColumnTraits&) { return time && is_column(*time) && time->index() == index; };
}

}  // namespace

ColumnTraits Traits::of(const Expression& value) const {
  if (value.is_call("PROCTIME")) return {Role::processing_time};
  return is_column(value) ? columns[value.index()] : ColumnTraits();
}

std::optional<std::uint32_t> Traits::event_time() const {
  const auto found = std::ranges::find_if(columns, &ColumnTraits::is_event_time);
  return found == columns.end() ? std::nullopt : std::optional(static_cast<std::uint32_t>(found - columns.begin()));
}

Traits Analysis::derive(const Relation& relation, const auto&) {
  return widened(relation, traits(relation.input()), keeps_any);
}

const Traits& Analysis::traits(const RelationPtr& relation) {
  if (const auto found = known_.find(relation); found != known_.end()) return found->second;
  Traits derived = std::visit([&](const auto& what) { return this->derive(*relation, what); }, relation->what);
  return known_.emplace(relation, std::move(derived)).first->second;
}

Traits Analysis::derive(const Relation& relation, const Scan& scan) {
  const Table& table = *scan.table;
  Traits traits{std::vector<ColumnTraits>(relation.width()), table.stream && table.stream->updating};
  ColumnSet key;
  for (std::uint32_t index = 0; index < relation.width(); ++index) {
    if (table.columns[index].is_call("PROCTIME")) traits.columns[index].role = Role::processing_time;
    if (table.event_time == index) traits.columns[index].role = Role::event_time;
    if (std::ranges::contains(table.definition.primary_key, table.fields[index].name)) key.insert(index);
  }
  if (!key.empty()) traits.version_key = std::move(key);
  return traits;
}

Traits Analysis::derive(const Relation& relation, const Values&) {
  return {std::vector<ColumnTraits>(relation.width())};
}

Traits Analysis::derive(const Relation& relation, const Project& project) {
  const Traits& input = traits(relation.input());
  Traits traits{{}, input.updating};
  ColumnSet key;
  ColumnSet unseen = input.version_key.value_or(ColumnSet());
  for (const Expression& column : project.columns) {
    if (is_column(column) && unseen.erase(column.index()) > 0)
      key.insert(static_cast<std::uint32_t>(traits.columns.size()));
    traits.columns.push_back(input.of(column));
  }
  if (input.version_key && unseen.empty()) traits.version_key = std::move(key);
  return traits;
}

Traits Analysis::derive(const Relation& relation, const Aggregate& aggregate) {
  const Traits& input = traits(relation.input());
  Traits traits{std::vector<ColumnTraits>(relation.width())};
  if (strategy(relation, aggregate).kind == AggregateStrategy::Kind::groups) {
    traits.updating = !batch_ && (input.updating || !aggregate.calls.empty());
    return traits;
  }
  for (std::size_t key = 0; key < aggregate.keys.size(); ++key) {
    const ColumnTraits column = input.of(aggregate.keys[key]);
    if (is_of_window(column) || column.role == Role::processing_time) traits.columns[key] = column;
  }
  return traits;
}

Traits Analysis::derive(const Relation& relation, const Windowing& windows) {
  const Traits& input = traits(relation.input());
  const ColumnTraits time = input.of(windows.time);
  if (!time.is_time() && !batch_) {
    fail_at(
        relation.place,
        fmt::format("a window needs a time attribute, and {} is a plain timestamp here\n  Declare WATERMARK FOR it, "
                    "and pass it on unchanged: GROUP BY and regular joins make it plain.",
                    to_string(windows.time)));
  }
  if (windows.gap && input.updating) refuse_at(relation.place, "SESSION over an updating table");
  Traits traits = windows.gap ? widened(relation, input, keeps_only(std::nullopt))
                              : widened(relation, input, [](auto, auto& column) { return !is_of_window(column); });
  const auto added = traits.columns.end() - 3;
  if (time.role == Role::processing_time) {
    added[2] = time;
  } else {
    const bool zoned = windows.time.type().id == TypeId::timestamp_ltz;
    std::ranges::copy(
        std::array<ColumnTraits, 3>{
            {{Role::window_start, zoned}, {Role::window_end, zoned}, {Role::window_time, zoned}}},
        added);
  }
  return traits;
}

Traits Analysis::derive(const Relation& relation, const Join& join) {
  using Kind = JoinStrategy::Kind;
  const JoinStrategy chosen = strategy(relation, join);
  const Traits& left = traits(relation.inputs[left_side]);
  const Traits& right = traits(relation.inputs[right_side]);
  if (chosen.kind == Kind::lookup) return widened(relation, left, keeps_any);
  if (chosen.kind == Kind::temporal) return widened(relation, left, keeps_only(chosen.times[left_side]));

  Traits traits{std::vector<ColumnTraits>(relation.width())};
  if (chosen.kind == Kind::regular) {
    traits.updating = left.updating || right.updating || (join.kind != JoinKind::inner && join.kind != JoinKind::semi);
    return traits;
  }
  for (const std::size_t side : {left_side, right_side}) {
    // A side that can be NULL has no time.
    if (gives_single_rows(join.kind, 1 - side) || (side == right_side && !gives_pairs(join.kind))) continue;
    const Relation& input = *relation.inputs[side];
    const Traits& own = side == left_side ? left : right;
    const Traits kept = chosen.kind == Kind::windows ? widened(input, own, keeps_windows)
                                                     : widened(input, own, keeps_only(chosen.times[side]));
    std::ranges::copy(kept.columns, traits.columns.begin() + (side == left_side ? 0 : std::ssize(left.columns)));
  }
  return traits;
}

Traits Analysis::derive(const Relation& relation, const Over& over) {
  const bool leads = std::ranges::contains(over.functions, "LEAD", &PlaceCall::name);
  if (over.frame.whole && !batch_) refuse_at(relation.place, "on a stream, a frame with FOLLOWING", "Use batch mode.");
  if (leads && !batch_) refuse_at(relation.place, "LEAD on a stream", "Use LAG, or batch mode.");
  return widened(relation, traits(relation.input()), keeps_only(pacing_time(relation, over.frame.order, "OVER")));
}

Traits Analysis::derive(const Relation& relation, const Sort& sort) {
  return widened(relation, traits(relation.input()), keeps_only(pacing_time(relation, sort.order, "ORDER BY")));
}

Traits Analysis::derive(const Relation& relation, const TopN& top) {
  using Kind = TopNStrategy::Kind;
  const Kind kind = strategy(relation, top).kind;
  const Traits& input = traits(relation.input());
  if (kind == Kind::windows) return widened(relation, input, keeps_windows);
  if (kind == Kind::updating) {
    // With no order, the first rows to come stay first.
    const bool updating = input.updating || !top.order.empty();
    Traits traits = widened(relation, input, [&](auto, auto&) { return !updating; });
    traits.updating = updating;
    return traits;
  }
  const bool at_once = kind == Kind::first_row && !input.of(top.order.front().value).is_event_time();
  Traits traits =
      at_once ? widened(relation, input, keeps_any) : widened(relation, input, keeps_only(top.order.front().value));
  traits.updating = kind == Kind::last_row;
  if (std::ranges::all_of(top.partition, is_column)) traits.version_key = columns_in(top.partition);
  return traits;
}

Traits Analysis::derive(const Relation& relation, const Union&) {
  Traits all{traits(relation.input()).columns};
  for (const RelationPtr& input : relation.inputs) {
    const Traits& one = traits(input);
    all.updating |= one.updating;
    for (std::size_t index = 0; index < all.columns.size(); ++index) {
      ColumnTraits& column = all.columns[index];
      if (column == one.columns[index]) continue;
      column = {column.is_event_time() && one.columns[index].is_event_time() ? Role::event_time : Role::plain};
    }
  }
  return all;
}

Traits Analysis::derive(const Relation& relation, const Multiset& multiset) {
  const auto updates = [this](const RelationPtr& input) { return traits(input).updating; };
  return {std::vector<ColumnTraits>(relation.width()),
          !multiset.intersects || std::ranges::any_of(relation.inputs, updates)};
}

std::optional<Expression> Analysis::pacing_time(const Relation& relation, const std::vector<SortKey>& order,
                                                std::string_view clause) {
  const Traits& input = traits(relation.input());
  if (!input.updating && !order.empty() && !order.front().order.descending && input.of(order.front().value).is_time()) {
    return order.front().value;
  }
  if (batch_) return std::nullopt;
  const std::string_view other_way =
      clause == "OVER" ? "For a Top-N, keep the rows whose ROW_NUMBER() is <= a constant" : "Add a LIMIT";
  refuse_at(relation.place,
            fmt::format("on a stream, {} {}", clause,
                        input.updating ? "on an updating table" : "other than by an ascending time attribute"),
            fmt::format("{}. On input that ends, SET 'execution.runtime-mode' = 'batch'.", other_way));
}

}  // namespace flow::sql
