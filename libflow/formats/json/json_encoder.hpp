#pragma once

#include <string>

#include "libflow/formats/values/scalar_printer.hpp"

namespace flow::formats {

/// Appends the text in quotes, as `JsonEncoder` does.
void append_json_string(std::string_view text, std::string& out);
/// Every item is followed by a comma, and the closing bracket takes the place of the last.
void close_json_with(char bracket, std::string& out);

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
