#pragma once

// What a relation is as a stream, and so which operator can compute what reads it.

#include <map>
#include <optional>
#include <vector>

#include "libflow/sql/binder/relation.hpp"
#include "libflow/sql/operators/joins.hpp"

namespace flow::sql {

enum class Role : std::uint8_t {
  plain,
  /// The stream's watermarks are about this column.
  event_time,
  processing_time,
  window_start,
  window_end,
  /// An event time too.
  window_time,
};

struct ColumnTraits {
  Role role = Role::plain;
  /// For a window's column: the windows are of a TIMESTAMP_LTZ.
  bool zoned = false;

  bool is_event_time() const { return role == Role::event_time || role == Role::window_time; }
  bool is_time() const { return is_event_time() || role == Role::processing_time; }

  friend bool operator==(const ColumnTraits&, const ColumnTraits&) = default;
};

struct Traits {
  std::vector<ColumnTraits> columns;
  /// Whether rows may be taken back.
  bool updating = false;
  /// Of a versioned table: each row replaces the one before it that has these values.
  std::optional<ColumnSet> version_key = {};

  ColumnTraits of(const Expression& value) const;
  /// The first column that is an event time.
  std::optional<std::uint32_t> event_time() const;
};

/// Rows that have been given their windows, and the two columns that say which.
struct GivenWindows {
  Expression start;
  Expression end;
  bool zoned = false;
};

struct AggregateStrategy {
  enum class Kind : std::uint8_t { groups, given_windows, own_windows };

  Kind kind = Kind::groups;
  std::optional<GivenWindows> given = {};
  // For an aggregate that makes its own windows, so that a row is not repeated for each: the `Windowing` that it
  // replaces, and all that happens above that in terms of its columns.
  RelationPtr windowing = {};
  Expressions conditions = {};
  std::optional<Aggregate> aggregate = {};
};

struct TopNStrategy {
  enum class Kind : std::uint8_t { updating, first_row, last_row, windows };

  Kind kind = Kind::updating;
  std::optional<GivenWindows> given = {};
};

struct JoinStrategy {
  enum class Kind : std::uint8_t { regular, windows, interval, temporal, lookup };

  /// An equality, with each side's expression in terms of its own columns.
  struct Key {
    std::array<Expression, 2> sides;
    bool null_matches = false;
  };

  Kind kind = Kind::regular;
  std::vector<Key> keys = {};
  Expressions other_conditions = {};
  /// Each side's time, or the end of its window.
  std::array<std::optional<Expression>, 2> times = {};
  TimeBounds bounds = {};
  bool zoned = false;
};

/// Each method throws a `ScriptError` for a relation that cannot be computed on a stream.
class Analysis {
 public:
  /// In batch mode the input ends, and only final results are wanted.
  explicit Analysis(bool batch) : batch_(batch) {}

  bool batch() const { return batch_; }
  const Traits& traits(const RelationPtr& relation);

  AggregateStrategy strategy(const Relation& relation, const Aggregate& aggregate);
  TopNStrategy strategy(const Relation& relation, const TopN& top);
  JoinStrategy strategy(const Relation& relation, const Join& join);

  /// The time by which an OVER or an ORDER BY takes its rows. Empty if it must wait for the end of the input.
  std::optional<Expression> pacing_time(const Relation& relation, const std::vector<SortKey>& order,
                                        std::string_view clause);

 private:
  static Traits derive(const Relation& relation, const Scan& scan);
  static Traits derive(const Relation& relation, const Values& values);
  Traits derive(const Relation& relation, const Project& project);
  Traits derive(const Relation& relation, const Aggregate& aggregate);
  Traits derive(const Relation& relation, const Windowing& windows);
  Traits derive(const Relation& relation, const Join& join);
  Traits derive(const Relation& relation, const Over& over);
  Traits derive(const Relation& relation, const Sort& sort);
  Traits derive(const Relation& relation, const TopN& top);
  Traits derive(const Relation& relation, const Union& all);
  Traits derive(const Relation& relation, const Multiset& multiset);
  /// For the rest, which hand on their input's rows at once.
  Traits derive(const Relation& relation, const auto& passing);

  bool batch_;
  std::map<RelationPtr, Traits> known_;
};

/// A relation's columns in terms of the first one below it that is neither a projection nor a filter.
struct Flattened {
  RelationPtr base;
  Expressions columns;
  Expressions conditions = {};
};
Flattened flatten(const RelationPtr& relation);

}  // namespace flow::sql
