#pragma once

#include <string>
#include <string_view>

#include "libflow/formats/csv/csv_decoder.hpp"

namespace flow::formats {

/// Reads records that each come on their own, as messages do. CSV has no header, and `Format::text` is one scalar.
/// For one thread at a time.
class PayloadDecoder {
 public:
  /// Keeps references to `type` and `input`.
  PayloadDecoder(Format format, const Schema& type, const FileInput& input, const TimeZone& zone);

  [[nodiscard]] bool decode(std::string_view payload, void* value);
  const Fault& fault() const { return fault_; }

 private:
  /// As if in a `FileWindow`.
  std::string_view padded(std::string_view payload);
  bool decode_csv(std::string_view row, void* value);
  bool fail(Fault fault);

  Format format_;
  const Schema& type_;
  CsvLayout layout_;
  RowScanner scanner_;
  CsvDecoder csv_;
  JsonDecoder json_;
  ScalarParser scalars_;
  std::string buffer_;
  Fault fault_;
};

}  // namespace flow::formats
