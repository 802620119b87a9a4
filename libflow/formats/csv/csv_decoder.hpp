#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "libflow/formats/csv/csv_layout.hpp"
#include "libflow/formats/json/json_decoder.hpp"

namespace flow::formats {

/// Turns the cells of a row into a record.
class CsvDecoder {
 public:
  /// Keeps a reference to `input`.
  CsvDecoder(CsvLayout layout, const FileInput& input, const TimeZone& zone);

  /// Whether the row holds no record at all.
  bool is_blank(const RowScanner& row) const;
  [[nodiscard]] bool decode(const RowScanner& row, void* record);

  const Fault& fault() const { return fault_; }

 private:
  bool is_null(const Cell& cell) const;
  bool is_empty(const Cell& cell) const;
  bool check_shape(const RowScanner& row);
  bool decode_raw(std::span<const Cell> cells, RawRecord& record);
  bool decode_text(const Cell& cell, const BoundColumn& column, void* value);
  bool decode_json(const Cell& cell, std::size_t index, void* value);
  bool fail(std::string column, std::string cause);

  CsvLayout layout_;
  bool verbatim_;
  bool is_raw_;
  bool all_nullable_;
  ScalarParser scalars_;
  /// By column, for those that hold JSON.
  std::vector<std::unique_ptr<JsonDecoder>> json_;
  std::string scratch_;
  std::vector<RawValue> raw_fields_;
  std::vector<std::string> raw_texts_;
  Fault fault_;
};

}  // namespace flow::formats
