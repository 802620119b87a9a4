#pragma once

#include <string>
#include <string_view>

#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"
#include "libflow/time/time_text.hpp"

namespace flow::formats {

/// Spells the scalars that CSV and JSON spell alike, which are all but text and null.
class ScalarPrinter {
 public:
  /// In JSON, what has no literal goes in quotes: times, names, NaN and infinities.
  ScalarPrinter(const TimeZone& zone, Format format) : times_(zone), quotes_words_(format == Format::json_lines) {}

  void append(const Schema& type, const void* value, std::string& out);

 private:
  template <class Floating>
  void append_floating(Floating number, std::string& out) const;
  void append_enumerator(const Schema& type, const void* value, std::string& out) const;
  void append_quote(std::string& out) const;
  void append_word(std::string_view word, std::string& out) const;

  TimePrinter times_;
  bool quotes_words_;
};

}  // namespace flow::formats
