#pragma once

#include <string>
#include <string_view>

#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"
#include "libflow/formats/values/number_marks.hpp"
#include "libflow/formats/values/time_format.hpp"

namespace flow::formats {

/// Turns the text of a CSV cell or a JSON scalar into a value.
class ScalarParser {
 public:
  ScalarParser(const FileInput& input, const TimeZone& zone) : times_(input.time_format, zone) {}

  /// Sets `value`, whose `type` is a scalar or an optional one. Text is taken as it is; anything else may have spaces
  /// around it, and may be empty, `NA` or `NULL` if it is optional.
  [[nodiscard]] bool parse(std::string_view text, const Schema& type, void* value, DecimalMark mark);

  /// Why `parse` last failed: `"12 pcs" is not an integer`.
  const std::string& cause() const { return cause_; }

 private:
  bool parse_optional(std::string_view text, const Schema& type, void* value, DecimalMark mark);
  bool parse_number(std::string_view text, const Schema& type, void* value, DecimalMark mark);
  bool parse_boolean(std::string_view text, void* value);
  bool parse_enumerator(std::string_view text, const Schema& type, void* value);
  bool fail(std::string_view text, std::string_view problem);

  TimeFormat times_;
  std::string cause_;
};

}  // namespace flow::formats
