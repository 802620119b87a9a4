#pragma once

// A query with its names resolved: what it computes, but not yet how. Expressions are of the input's columns.

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "libflow/sql/binder/columns.hpp"
#include "libflow/sql/binder/join_kind.hpp"
#include "libflow/sql/catalog/table.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/windows/window_grid.hpp"

namespace flow::sql {

struct Scan {
  TablePtr table;
  /// No more rows than this are needed.
  std::optional<std::uint64_t> limit = {};
};

struct Values {
  std::vector<Expressions> rows;
};

struct Project {
  Expressions columns;
};

struct Filter {
  /// Each is tried only on rows that meet those before it.
  Expressions conditions;
};

/// Gives the keys, and then the aggregates.
struct Aggregate {
  Expressions keys;
  std::vector<AggregateCall> calls = {};
};

/// Adds `window_start`, `window_end` and `window_time`.
struct Windowing {
  Expression time;
  /// Such as `TUMBLE(1min)`.
  std::string description = {};
  std::shared_ptr<const WindowGrid> grid = {};
  // Of sessions, which have no grid.
  std::optional<Duration> gap = {};
  Expressions partition = {};
};

Fields window_fields(const Type& time);

struct Join {
  JoinKind kind = JoinKind::inner;
  /// Of the left's columns and then the right's.
  Expressions conditions = {};
  /// `FOR SYSTEM_TIME AS OF`.
  std::optional<Expression> as_of = {};
};

struct SortKey {
  Expression value;
  SortOrder order = {};

  friend bool operator==(const SortKey& left, const SortKey& right) {
    return left.value == right.value && left.order.descending == right.order.descending &&
           left.order.nulls_first == right.order.nulls_first;
  }
};

struct OverFrame {
  Expressions partition = {};
  std::vector<SortKey> order = {};
  bool by_rows = false;
  /// A constant, or empty if the frame is unbounded.
  std::optional<Expression> preceding = {};
  /// It also takes all rows that follow.
  bool whole = false;

  friend bool operator==(const OverFrame&, const OverFrame&) = default;
};

/// `ROW_NUMBER`, `RANK`, `DENSE_RANK`, `LAG`, or `LEAD`, which is LAG in a frame whose order has been reversed.
struct PlaceCall {
  std::string name;
  /// Of LAG: the value and the default.
  Expressions arguments = {};
  std::uint64_t distance = 0;
};

/// Adds the aggregates, and then the functions.
struct Over {
  OverFrame frame;
  std::vector<AggregateCall> aggregates = {};
  std::vector<PlaceCall> functions = {};
};

struct Sort {
  std::vector<SortKey> order;
  std::optional<std::uint64_t> limit = {};
  std::uint64_t offset = 0;
};

/// The first rows of each partition, to which it adds their rank. Only the planner makes it.
struct TopN {
  Expressions partition;
  std::vector<SortKey> order;
  std::uint64_t limit = 1;
};

/// UNION ALL of inputs with equal types.
struct Union {};

/// INTERSECT ALL or EXCEPT ALL of two inputs with equal types.
struct Multiset {
  bool intersects = false;
};

/// Adds the `parts` of each element, and perhaps its position.
struct Unnest {
  Expression collection;
  std::size_t parts = 1;
  bool outer = false;
};

/// Gives each row that many times.
struct Repeat {
  Expression times;
};

struct Relation;
using RelationPtr = std::shared_ptr<const Relation>;

struct Relation {
  using What = std::variant<Scan, Values, Project, Filter, Aggregate, Windowing, Join, Over, Sort, TopN, Union,
                            Multiset, Unnest, Repeat>;

  /// Limits that count a view each time that it is used.
  static constexpr std::size_t max_depth = 1'000;
  static constexpr std::size_t max_parts = 10'000;
  static constexpr std::size_t max_columns = 10'000;

  Place place;
  What what;
  std::vector<RelationPtr> inputs;
  Fields fields;
  std::size_t depth = 1;
  std::size_t parts = 1;

  const RelationPtr& input() const { return inputs.front(); }
  std::size_t width() const { return fields.size(); }

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&what);
  }
};

// Each of these throws a `ScriptError` if the query grows past the limits.

RelationPtr make_relation(const Place& place, Relation::What what, std::vector<RelationPtr> inputs, Fields fields);
/// For a relation that gives its input's columns, and perhaps more.
RelationPtr extended(const Place& place, Relation::What what, const RelationPtr& input, const Fields& added = {});
/// Columns without a name here are named after their expressions.
RelationPtr projected(const RelationPtr& input, Expressions columns, std::span<const std::string> names = {});
RelationPtr filtered(const RelationPtr& input, Expressions conditions);
RelationPtr aggregated(const Place& place, const RelationPtr& input, Aggregate aggregate);
RelationPtr joined(const Place& place, const RelationPtr& left, const RelationPtr& right, Join join);
RelationPtr distinct(const RelationPtr& input);
/// The first columns.
RelationPtr narrowed(const RelationPtr& input, std::size_t width);

std::vector<std::string> names_of(const Fields& fields);
Expressions values_of(const std::vector<SortKey>& order);
std::string to_string(const std::vector<SortKey>& order);

}  // namespace flow::sql
