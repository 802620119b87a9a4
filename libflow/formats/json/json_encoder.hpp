#pragma once

#include <string>

#include "libflow/formats/values/scalar_printer.hpp"

namespace flow::formats {

class JsonEncoder {
 public:
  explicit JsonEncoder(const TimeZone& zone) : scalars_(zone, Format::json_lines) {}

  /// Appends valid JSON on one line. A byte of text that is not part of a UTF-8 character becomes U+FFFD.
  void append(const Schema& type, const void* value, std::string& out);

 private:
  void append_fields(const Schema& type, const void* value, std::string& out);
  void append_elements(const Schema& type, const void* items, std::string& out);

  ScalarPrinter scalars_;
};

}  // namespace flow::formats
