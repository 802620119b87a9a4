#pragma once

#include <limits>
#include <string>
#include <string_view>

#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/digit_words.hpp"
#include "libflow/formats/values/number_marks.hpp"
#include "libflow/formats/values/stored_numbers.hpp"
#include "libflow/formats/values/time_format.hpp"

namespace flow::formats {

/// Turns the text of a CSV cell or a JSON scalar into a value.
class ScalarParser {
 public:
  ScalarParser(const FileInput& input, const TimeZone& zone) : times_(input.time_format, zone) {}

  /// Sets `value`, whose `type` is a scalar or an optional one. Text is taken as it is; anything else may have spaces
  /// around it, and may be empty, `NA` or `NULL` if it is optional.
  [[nodiscard, gnu::always_inline]] bool parse(std::string_view text, const Schema& type, void* value,
                                               DecimalMark mark) {
    switch (type.kind) {
      case Schema::Kind::integer: return parse_digits(text, type, value) || parse_number(text, type, value, mark);
      case Schema::Kind::text: static_cast<std::string*>(value)->assign(text); return true;
      default: return parse_other(text, type, value, mark);
    }
  }

  /// The same for a `bool`, a floating-point number or a `Decimal`.
  template <class T>
  [[nodiscard]] bool parse(std::string_view text, T& value) {
    return parse_other(text, schema_of<T>(), &value, DecimalMark::point);
  }

  /// Why `parse` last failed: `"12 pcs" is not an integer`.
  const std::string& cause() const { return cause_; }

  /// The usual integer. It has too few digits to overflow, which saves the checks that `std::from_chars` makes on each.
  [[gnu::always_inline]] static bool parse_digits(std::string_view text, std::int64_t& number) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative ? 1 : 0);
    if (text.empty() || text.size() > std::numeric_limits<std::int64_t>::digits10) return false;
    number = 0;
    for (; text.size() > 8 || (text.size() < 4 && !text.empty()); text.remove_prefix(1)) {
      if (!is_digit(text.front())) return false;
      number = number * 10 + (text.front() - '0');
    }
    if (!text.empty()) {
      const auto rest = four_to_eight_digits(text);
      if (!rest) return false;
      number = number * 100'000'000 + *rest;
    }
    if (negative) number = -number;
    return true;
  }

 private:
  static bool parse_digits(std::string_view text, const Schema& type, void* value) {
    std::int64_t number = 0;
    return parse_digits(text, number) && store_integer(number, type, value);
  }

  bool parse_other(std::string_view text, const Schema& type, void* value, DecimalMark mark);
  bool parse_optional(std::string_view text, const Schema& type, void* value, DecimalMark mark);
  bool parse_number(std::string_view text, const Schema& type, void* value, DecimalMark mark);
  bool parse_boolean(std::string_view text, void* value);
  bool parse_enumerator(std::string_view text, const Schema& type, void* value);
  bool fail(std::string_view text, std::string_view problem);

  TimeFormat times_;
  std::string cause_;
};

}  // namespace flow::formats
