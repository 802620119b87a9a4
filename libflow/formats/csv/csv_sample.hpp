#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libflow/formats/csv/row_scanner.hpp"

namespace flow::formats {

struct SampleRow {
  /// Positions in the sampled bytes. The row's line end lies before `end`.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Without quotes or padding.
  std::vector<std::string> cells;
  bool padded = false;
  bool all_quoted = true;

  /// The number of cells up to the last that is not empty.
  std::size_t filled_width() const;
};

inline constexpr std::size_t usual_sample_rows = 100;

/// The first rows of `bytes` that are not blank, as they read in `dialect`.
std::vector<SampleRow> sample_rows(std::string_view bytes, bool is_whole_file, CsvDialect dialect,
                                   std::size_t most_rows = usual_sample_rows);

}  // namespace flow::formats
