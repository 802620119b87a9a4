#pragma once

#include <string>
#include <vector>

#include "libflow/formats/csv/columns.hpp"
#include "libflow/formats/csv/row_scanner.hpp"
#include "libflow/formats/json/json_encoder.hpp"

namespace flow::formats {

/// Doubles the quotes and escapes within.
void append_in_quotes(std::string_view text, const CsvDialect& dialect, std::string& out);
/// Appends text as a cell that any spreadsheet takes for text.
void append_guarded_cell(std::string_view text, std::string& out);

/// Writes rows with commas between the cells, and without a line end.
class CsvEncoder {
 public:
  CsvEncoder(const Schema& schema, const TimeZone& zone, bool verbatim)
      : columns_(columns_of(schema)), scalars_(zone, Format::csv), json_(zone), verbatim_(verbatim) {}

  void append_header(std::string& out) const;
  void append(const void* record, std::string& out);

 private:
  void append_cell(const Schema& type, const void* value, std::string& out);

  std::vector<Column> columns_;
  ScalarPrinter scalars_;
  JsonEncoder json_;
  bool verbatim_;
  std::string scratch_;
};

}  // namespace flow::formats
