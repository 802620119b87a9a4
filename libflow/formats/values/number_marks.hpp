#pragma once

// Numbers as people write them: `12,5`, `1,234.5`, `1.234,5`, `1 234`.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace flow::formats {

/// What is known of a file's decimal mark. It matters for a number such as `1,234` or `1.234`, which has two readings.
enum class DecimalMark : std::uint8_t {
  point,         ///< The user said so.
  comma,         ///< The user said so.
  likely_point,  ///< `1.234` is a fraction, and `1,234` is refused.
  likely_comma,  ///< `1,234` is a fraction, and `1.234` is refused.
  unknown,       ///< Both are refused.
};

constexpr DecimalMark stated_mark(char mark) { return mark == ',' ? DecimalMark::comma : DecimalMark::point; }

bool has_two_readings(std::string_view number);

/// The decimal mark that `number` must have been written with, if it shows one.
std::optional<char> evident_mark(std::string_view number);

/// `number` without a plus or thousands marks, and with a decimal point. Empty if the marks make no sense or could
/// mean two things. The rest of the text is not checked.
std::string without_marks(std::string_view number, DecimalMark mark);

}  // namespace flow::formats
