#pragma once

#include <optional>
#include <vector>

#include "libflow/plan/plan.hpp"
#include "libflow/sql/data/type.hpp"

namespace flow::sql {

/// Outputs of a plan's nodes that together carry one stream of `RowBatch`es.
struct RowStream {
  std::vector<Connection> connections;
  Fields fields;
  /// The column, a timestamp of precision 3 at most, that the stream's watermarks are about.
  std::optional<std::uint32_t> event_time = {};
  /// Whether rows may be other than inserts.
  bool updating = false;
};

}  // namespace flow::sql
