#pragma once

#include "libflow/sql/planner/traits.hpp"

namespace flow::sql {

/// An equal relation that suits a stream: each condition is as near its source as it can be, where it may make a join
/// bounded or a ROW_NUMBER a Top-N. In batch mode, no part of it takes rows back.
RelationPtr rewrite(const RelationPtr& relation, Analysis& analysis);

}  // namespace flow::sql
