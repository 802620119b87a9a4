#pragma once

#include "libflow/sql/binder/relation.hpp"

namespace flow::sql {

/// A subquery that no longer reads the query around it.
struct Uncorrelated {
  /// The subquery's columns, and after them those that the conditions need.
  RelationPtr relation;
  /// Of those columns and the outer ones: what a join of the two must meet.
  Expressions conditions = {};
};

/// Moves the conditions on outer columns out of a subquery. Throws a `ScriptError` where that would change its result.
Uncorrelated uncorrelate(const RelationPtr& subquery, const Place& place);

}  // namespace flow::sql
