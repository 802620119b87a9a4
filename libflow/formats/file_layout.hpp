#pragma once

#include <cstdint>

#include "libflow/formats/bytes/file_window.hpp"
#include "libflow/formats/csv/csv_layout.hpp"
#include "libflow/formats/file_input.hpp"

namespace flow::formats {

/// What the start of a file says about how to read the rest. Every split works it out afresh, to the same result.
struct FileLayout {
  Format format = Format::csv;
  char line_end = '\n';
  /// Where the first record can start.
  std::uint64_t data_begin = 0;
  CsvLayout csv;
};

/// Throws an `Error` if the file cannot hold records of `schema`.
FileLayout detect_layout(const OpenFile& file, const FileInput& input, const Schema& schema, const TimeZone& zone);

/// Throws the `Error` for a record that starts on `line` and is longer than `max_record_bytes`.
[[noreturn]] void refuse_long_record(const std::string& path, std::uint64_t line);

}  // namespace flow::formats
