#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/formats/csv/columns.hpp"
#include "libflow/formats/csv/row_scanner.hpp"
#include "libflow/formats/file_input.hpp"
#include "libflow/formats/values/number_marks.hpp"
#include "libflow/time/time_zone.hpp"

namespace flow::formats {

struct BoundColumn : Column {
  /// For an optional field that the file lacks.
  static constexpr std::size_t no_cell = SIZE_MAX;

  std::size_t cell = no_cell;
  /// What messages call it.
  std::string label;
};

/// How one CSV file is written, and how its cells map to a record.
struct CsvLayout {
  CsvDialect dialect;
  /// The bytes before the first record: a `sep=` line, a title and the header.
  std::size_t preamble = 0;
  std::vector<BoundColumn> columns;
  /// A row needs this many cells.
  std::size_t least_cells = 0;
  /// Any cell past this many must be empty.
  std::size_t most_cells = 0;
  DecimalMark decimal_mark = DecimalMark::likely_point;
  /// Spaces around unquoted text are not part of it.
  bool padded = false;
  /// `""` is null too, since whatever wrote the file quotes every cell.
  bool all_quoted = false;
  /// Line breaks within quotes were turned into CRLF along with the rest.
  bool crlf = false;
};

/// The start of a file, after any byte-order mark. It lies in a `FileWindow`.
struct FileHead {
  std::string path;
  std::string_view bytes;
  bool is_whole_file = false;
  char line_end = '\n';
};

/// Works out what `input` leaves open. Throws an `Error` that names the option to set wherever it would have to guess.
CsvLayout detect_csv_layout(const FileHead& head, const FileInput& input, const Schema& schema, const TimeZone& zone);

}  // namespace flow::formats
