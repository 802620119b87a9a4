#pragma once

// Where a CSV file can be cut. A line end may lie within quotes, and nothing near it needs to show that.

#include <cstdint>
#include <optional>

#include "libflow/formats/bytes/file_window.hpp"
#include "libflow/formats/csv/row_scanner.hpp"

namespace flow::formats {

/// The first row that starts at `target` or later, found by reading on from a known `row_start`.
std::optional<std::uint64_t> walk_to_row(const OpenFile& file, CsvDialect dialect, std::uint64_t row_start,
                                         std::uint64_t target);

/// A row that starts at `line_start` or later, found without reading what comes before.
///
/// The line starts either within quotes or not. Both readings are followed until they reach the same row end, or until
/// one proves wrong by needing a row that is too long or a quote that never closes. Empty if neither happens soon.
std::optional<std::uint64_t> deduce_row(const OpenFile& file, CsvDialect dialect, std::uint64_t line_start);

}  // namespace flow::formats
