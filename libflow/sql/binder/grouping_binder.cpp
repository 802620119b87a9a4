// GROUP BY, with its sets and its older form of windows.

#include <algorithm>

#include <fmt/core.h>

#include "libflow/sql/binder/query_binder.hpp"

namespace flow::sql {
namespace {

using Kind = syntax::Expression::Kind;
/// Each set holds indexes of keys.
using Sets = std::vector<ColumnSet>;

constexpr std::size_t max_grouping_sets = 256;

bool is_group_window(std::string_view name) { return name == "TUMBLE" || name == "HOP" || name == "SESSION"; }

/// Such as `START` for `TUMBLE_START`, or nothing.
std::string_view window_property(const syntax::Expression& call) {
  const std::string_view name = call.text;
  const std::size_t mark = name.find('_');
  if (mark == std::string_view::npos || !is_group_window(name.substr(0, mark))) return {};
  const std::string_view property = name.substr(mark + 1);
  return property == "START" || property == "END" || property == "ROWTIME" || property == "PROCTIME" ? property : "";
}

bool is_grouping_call(const syntax::Expression& call) { return call.calls("GROUPING") || call.calls("GROUPING_ID"); }

bool is_of_group(const syntax::Expression& part) {
  return part.kind == Kind::call && !part.over &&
         (is_aggregate(part.text) || is_grouping_call(part) || !window_property(part).empty());
}

class GroupBy {
 public:
  explicit GroupBy(Selection& selection) : selection_(selection), binder_(selection.binder) {}

  void bind(const std::vector<const syntax::Expression*>& parts) {
    bind_keys();
    std::vector<std::pair<const syntax::Expression*, std::size_t>> aggregates;
    for (const syntax::Expression* part : parts) {
      if (is_grouping_call(*part)) {
        groupings_.emplace_back(part, key_indexes(*part));
      } else if (is_aggregate(part->text)) {
        aggregates.emplace_back(part, add_call(binder_.bind_aggregate(*part)));
      } else {
        binder_.define(*part, property_of_window(*part));
      }
    }

    std::vector<RelationPtr> results;
    for (const ColumnSet& set : sets_) results.push_back(aggregate_by(set));
    const Fields fields = results.front()->fields;
    selection_.relation =
        results.size() == 1 ? results.front() : make_relation(selection_.place, Union(), results, fields);

    for (const auto& [part, index] : aggregates) binder_.define(*part, column_of(fields, keys_.size() + index));
    std::size_t column = keys_.size() + calls_.size();
    for (const auto& [part, indexes] : groupings_) binder_.define(*part, column_of(fields, column++));
    binder_.group_by(keys_);
  }

 private:
  void bind_keys() {
    for (const syntax::Expression& item : selection_.select.group_by) {
      if (item.kind != Kind::call || !is_group_window(item.text)) {
        sets_ = product(sets_, sets_of(item), item.place);
      } else if (std::exchange(window_, &item) != nullptr) {
        fail_at(item.place, "GROUP BY can have only one window");
      }
    }
    if (window_ == nullptr) return;
    windows_ = windows_of(*window_, window_->text);
    if (windows_->gap) windows_->partition = keys_;
    RelationPtr& relation = selection_.relation;
    relation = windowed(window_->place, relation, *windows_);
    ColumnSet bounds;
    for (std::size_t column = relation->width() - 3; column < relation->width(); ++column) {
      bounds.insert(index_in(keys_, column_of(relation->fields, column)));
    }
    sets_ = product(sets_, {bounds}, window_->place);
  }

  Windowing windows_of(const syntax::Expression& call, const std::string& function) const {
    if (call.operands.empty()) fail_at(call.place, call.text + " takes a time and an interval");
    return bind_windows(function, binder_.bind(call.operands.front()), std::span(call.operands).subspan(1), call.place);
  }

  Expression property_of_window(const syntax::Expression& call) const {
    const Windowing own = windows_of(call, call.text.substr(0, call.text.find('_')));
    if (!windows_ || own.description != windows_->description || own.time != windows_->time) {
      fail_at(call.place, call.text + " needs a window with the same arguments in GROUP BY");
    }
    const std::string_view property = window_property(call);
    if (property == "PROCTIME") return sql::call("PROCTIME", {});
    std::size_t key = keys_.size() - 1;
    if (property != "ROWTIME") key -= property == "START" ? 2 : 1;
    return moved_to(key, keys_[key]);
  }

  Sets sets_of(const syntax::Expression& item) {
    const bool cube = item.calls("CUBE");
    Sets sets;
    if (item.calls("GROUPING SETS")) {
      for (const syntax::Expression& part : item.operands) {
        std::ranges::move(sets_of(part), std::back_inserter(sets));
      }
    } else if (cube || item.calls("ROLLUP")) {
      sets.emplace_back();
      for (const syntax::Expression& part : item.operands) {
        Sets with_part = product(cube ? sets : Sets{sets.back()}, {keys_of(part)}, item.place);
        std::ranges::move(with_part, std::back_inserter(sets));
      }
    } else {
      sets = {keys_of(item)};
    }
    return sets;
  }

  ColumnSet keys_of(const syntax::Expression& item) {
    if (item.kind == Kind::number) {
      refuse_at(item.place, "GROUP BY a column's number", "Repeat the expression that is selected.");
    }
    if (!item.calls("ROW")) return {index_in(keys_, binder_.bind(item))};
    ColumnSet keys;
    for (const syntax::Expression& part : item.operands) keys.merge(keys_of(part));
    return keys;
  }

  static Sets product(const Sets& left, const Sets& right, const Place& place) {
    if (left.size() * right.size() > max_grouping_sets) {
      fail_at(place, fmt::format("GROUP BY can have {} grouping sets at most", max_grouping_sets));
    }
    Sets sets;
    for (const ColumnSet& one : left) {
      for (const ColumnSet& other : right) sets.emplace_back(one).insert(other.begin(), other.end());
    }
    return sets;
  }

  std::size_t add_call(AggregateCall call) {
    const std::size_t index = std::ranges::find(calls_, call) - calls_.begin();
    if (index == calls_.size()) calls_.push_back(std::move(call));
    return index;
  }

  std::vector<std::uint32_t> key_indexes(const syntax::Expression& grouping) const {
    if (grouping.operands.size() > 62) fail_at(grouping.place, grouping.text + " takes 62 keys at most");
    std::vector<std::uint32_t> indexes;
    for (const syntax::Expression& operand : grouping.operands) {
      const auto key = std::ranges::find(keys_, binder_.bind(operand));
      if (key == keys_.end()) fail_at(operand.place, grouping.text + " takes only what is in GROUP BY");
      indexes.push_back(static_cast<std::uint32_t>(key - keys_.begin()));
    }
    return indexes;
  }

  /// Gives all keys, with NULL for those outside the set, then the aggregates, then the calls of GROUPING.
  RelationPtr aggregate_by(const ColumnSet& set) const {
    Aggregate aggregate{{}, calls_};
    Expressions columns;
    for (std::uint32_t key = 0; key < keys_.size(); ++key) {
      const bool in_set = set.contains(key);
      columns.push_back(in_set ? moved_to(aggregate.keys.size(), keys_[key])
                               : Expression::literal({}, keys_[key].type()));
      if (in_set) aggregate.keys.push_back(keys_[key]);
    }
    const RelationPtr result = aggregated(selection_.place, selection_.relation, std::move(aggregate));
    for (std::size_t column = set.size(); column < result->width(); ++column) {
      columns.push_back(column_of(result->fields, column));
    }
    for (const auto& [part, indexes] : groupings_) {
      Int absent = 0;
      for (const std::uint32_t key : indexes) absent = 2 * absent + (set.contains(key) ? 0 : 1);
      columns.push_back(Expression::literal(absent, Type::bigint()));
    }
    return projected(result, std::move(columns));
  }

  Selection& selection_;
  ExpressionBinder& binder_;
  Expressions keys_;
  Sets sets_ = Sets(1);
  std::vector<AggregateCall> calls_;
  std::vector<std::pair<const syntax::Expression*, std::vector<std::uint32_t>>> groupings_;
  const syntax::Expression* window_ = nullptr;
  std::optional<Windowing> windows_;
};

}  // namespace

void bind_grouping(Selection& selection) {
  std::vector<const syntax::Expression*> parts;
  const auto collect = [&](const syntax::Expression& expression) {
    for_each_part(expression, is_of_group, [&](const syntax::Expression& part) { parts.push_back(&part); });
  };
  const syntax::Select& select = selection.select;
  for (const syntax::Expression* output : selection.outputs) collect(*output);
  if (select.having) collect(*select.having);
  for (const auto& [name, window] : select.windows) {
    for (const syntax::SortItem& item : window.order) collect(item.value);
  }
  if (!parts.empty() || !select.group_by.empty() || select.having) GroupBy(selection).bind(parts);
}

}  // namespace flow::sql
