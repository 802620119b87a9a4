#pragma once

#include <functional>
#include <memory>

#include "libflow/connectors/record_input.hpp"
#include "libflow/sql/connectors/row_decoder.hpp"

namespace flow::sql {

/// Gives a column that records do not hold its value for all rows of a split.
using SplitValue = std::function<Value(const TableColumn&, const Bytes& split, const OperatorContext&)>;

/// The rows in the records of any of the engine's inputs, which must have been made with the mapping's schema.
std::shared_ptr<const AnySource> decoded_rows(std::shared_ptr<const RecordInput> input,
                                              std::shared_ptr<const RowMapping> mapping, SplitValue supply);

}  // namespace flow::sql
