#pragma once

#include "libflow/formats/csv/csv_layout.hpp"

namespace flow::formats {

/// The layout of a file whose `input` is `declared`. Cells bind by position, unless the first row names every column.
CsvLayout declared_csv_layout(const FileHead& head, const FileInput& input, const Schema& schema, const TimeZone& zone);

}  // namespace flow::formats
