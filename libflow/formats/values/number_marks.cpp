#include "libflow/formats/values/number_marks.hpp"

#include <array>

#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string_view without_sign(std::string_view number) {
  return number.substr(number.starts_with('-') || number.starts_with('+') ? 1 : 0);
}

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

bool can_be_first_group(std::string_view digits) { return !digits.empty() && digits.size() <= 3 && digits[0] != '0'; }

/// Appends the whole part of a number. False if it has thousands marks in the wrong places.
bool append_ungrouped(std::string_view whole, std::string& out) {
  constexpr std::array<std::string_view, 6> marks = {",", ".", " ", "'", "\u00A0", "\u202F"};
  const std::string_view first_group = whole.substr(0, leading_digits(whole));
  std::string_view rest = whole.substr(first_group.size());
  const auto* mark = std::ranges::find_if(marks, [&](std::string_view each) { return rest.starts_with(each); });
  if (mark == marks.end()) {
    out += whole;
    return whole.find_first_of(".,") == none;
  }
  out += first_group;
  while (rest.starts_with(*mark) && leading_digits(rest.substr(mark->size())) == 3) {
    out += rest.substr(mark->size(), 3);
    rest.remove_prefix(mark->size() + 3);
  }
  return rest.empty() && can_be_first_group(first_group);
}

std::optional<char> mark_to_read_with(std::string_view number, DecimalMark mark) {
  if (mark == DecimalMark::point) return '.';
  if (mark == DecimalMark::comma) return ',';
  if (!has_two_readings(number)) return evident_mark(number).value_or('.');
  const char written = number[number.size() - 4];
  if (mark == (written == '.' ? DecimalMark::likely_point : DecimalMark::likely_comma)) return written;
  return std::nullopt;
}

}  // namespace

bool has_two_readings(std::string_view number) {
  number = without_sign(number);
  const std::size_t digits = leading_digits(number);
  return can_be_first_group(number.substr(0, digits)) && number.size() == digits + 4 &&
         (number[digits] == '.' || number[digits] == ',') && leading_digits(number.substr(digits + 1)) == 3;
}

std::optional<char> evident_mark(std::string_view number) {
  if (leading_digits(number) == number.size()) return std::nullopt;
  const std::size_t last = number.find_last_of(".,");
  if (last == none || has_two_readings(number)) return std::nullopt;
  const bool repeated = number.find(number[last]) != last;
  return (number[last] == '.') == repeated ? ',' : '.';
}

std::string without_marks(std::string_view number, DecimalMark mark) {
  const auto point = mark_to_read_with(number, mark);
  const std::string_view magnitude = without_sign(number);
  if (!point || magnitude != without_sign(magnitude)) return {};

  std::string plain = number.starts_with('-') ? "-" : "";
  const std::size_t point_at = magnitude.find(*point);
  if (!append_ungrouped(magnitude.substr(0, point_at), plain)) return {};
  if (point_at != none) (plain += '.') += magnitude.substr(point_at + 1);
  return plain;
}

}  // namespace flow::formats
