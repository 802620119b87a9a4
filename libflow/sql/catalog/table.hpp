#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libflow/sql/connectors/table.hpp"
#include "libflow/sql/expressions/expression.hpp"
#include "libflow/sql/row_stream.hpp"
#include "libflow/sql/syntax/tree.hpp"
#include "libflow/time/watermark_settings.hpp"

namespace flow::sql {

/// What CREATE TABLE has made, or a stream of the job's under a name.
struct Table {
  /// With what it has taken from a table that it is like.
  syntax::CreateTable declaration;
  /// The columns that are stored, and the connector's options.
  TableDefinition definition = {};
  /// All columns, and how each comes from the stored ones.
  Fields fields = {};
  std::vector<Expression> columns = {};
  std::optional<std::uint32_t> event_time = {};
  /// Of the stored columns. A table with an event time has none if its source makes the watermarks.
  std::optional<Expression> watermark = {};
  WatermarkSettings watermark_settings = {};
  std::optional<RowStream> stream = {};
};

using TablePtr = std::shared_ptr<const Table>;

}  // namespace flow::sql
