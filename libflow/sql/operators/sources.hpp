#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libflow/connectors/source.hpp"
#include "libflow/sql/expressions/expression.hpp"
#include "libflow/time/stamper.hpp"

namespace flow::sql {

/// `WATERMARK FOR time AS watermark`, both of a source's columns. Without the second, the source makes its own.
TimeAssignment row_times(WatermarkSettings settings, Expression time, std::optional<Expression> watermark);

/// Rows of expressions that read no column.
std::shared_ptr<const AnySource> values_source(std::vector<std::vector<Expression>> rows);

/// Ends each split after so many rows, so that a LIMIT ends a job on a source without end. It may give more in all.
std::shared_ptr<const AnySource> limited(std::shared_ptr<const AnySource> source, std::uint64_t rows);

}  // namespace flow::sql
