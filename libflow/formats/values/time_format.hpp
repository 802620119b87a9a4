#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "libflow/time/time_text.hpp"

namespace flow::formats {

/// Reads times as `FileInput::time_format` says. What needs no format is read whatever the format is, so that the
/// columns of one file can differ.
class TimeFormat {
 public:
  /// Throws an `Error` if `format` is neither empty, nor a strptime pattern, nor the name of an epoch unit.
  TimeFormat(const std::string& format, const TimeZone& zone);

  /// Sets `time` and returns null, or returns the rest of a sentence about `text`.
  [[nodiscard]] const char* parse(std::string_view text, Timestamp& time);

 private:
  bool parse_pattern(std::string_view text, Timestamp& time) const;

  TimeZone zone_;
  TimeParser usual_;
  std::string pattern_;
  bool pattern_has_offset_ = false;
  std::string mismatch_;
  /// The power of ten that turns the stated epoch unit into milliseconds.
  std::optional<int> epoch_exponent_;
};

}  // namespace flow::formats
