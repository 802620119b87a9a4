#include "libflow/sql/functions/time_pattern.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/sql/data/value_printer.hpp"

namespace flow::sql {
namespace {

constexpr Text known_letters = "yuYMLdDEaHkKhmsSwQXxZ";
constexpr std::array<Text, 12> months = {"January", "February", "March",     "April",   "May",      "June",
                                         "July",    "August",   "September", "October", "November", "December"};
constexpr std::array<Text, 7> weekdays = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
constexpr std::array<Text, 2> halves = {"AM", "PM"};

/// The words that a field is written in, or none if it is a number.
std::span<const Text> names_for(char letter, std::size_t count) {
  if (letter == 'E') return weekdays;
  if (letter == 'a') return halves;
  return (letter == 'M' || letter == 'L') && count >= 3 ? std::span<const Text>(months) : std::span<const Text>();
}

bool is_offset(char letter) { return letter == 'X' || letter == 'x' || letter == 'Z'; }
bool is_year(char letter) { return letter == 'y' || letter == 'u' || letter == 'Y'; }

/// Where words stand for it, from 1.
Int field_of(char letter, Moment local, const Date& date) {
  const Int hour = local.millis_of_day() / millis_per_hour;
  // In the United States, week 1 is the one from Sunday to Saturday that holds 1 January.
  const Int saturday = local.days() + 6 - (weekday_of(local.days()) + 1) % 7;
  switch (letter) {
    case 'Y': return date_of(saturday).year;
    case 'w': return (day_of_year(saturday) + 6) / 7;
    case 'Q': return (date.month + 2) / 3;
    case 'M':
    case 'L': return date.month;
    case 'd': return date.day;
    case 'D': return day_of_year(local.days());
    case 'E': return weekday_of(local.days()) + 1;
    case 'a': return hour / 12 + 1;
    case 'H': return hour;
    case 'k': return (hour + 23) % 24 + 1;
    case 'K': return hour % 12;
    case 'h': return (hour + 11) % 12 + 1;
    case 'm': return local.millis_of_day() / millis_per_minute % 60;
    case 's': return local.millis_of_day() / millis_per_second % 60;
    default: return date.year;
  }
}

void append_padded(Int number, std::size_t digits, std::string& out) {
  for (std::size_t place = 1; place < digits; ++place) {
    if (place > 10 || number < Decimal::power_of_ten(static_cast<int>(place))) out += '0';
  }
  append_number(number, out);
}

void append_offset(Int offset, char letter, std::size_t count, std::string& out) {
  const Int minutes = std::abs(offset) / millis_per_minute;
  if (letter == 'X' && offset == 0) {
    out += 'Z';
    return;
  }
  append_padded(minutes / 60, 2, out += offset < 0 ? '-' : '+');
  if (letter != 'Z' && count == 1 && minutes % 60 == 0) return;
  append_padded(minutes % 60, 2, out += letter != 'Z' && count >= 3 ? ":" : "");
}

std::optional<Int> take_name(Text& text, std::span<const Text> names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    for (const Text name : {names[index], names[index].substr(0, 3)}) {
      if (!formats::equal_ignoring_case(text.substr(0, name.size()), name)) continue;
      text.remove_prefix(name.size());
      return index + 1;
    }
  }
  return std::nullopt;
}

}  // namespace

TimePattern::TimePattern(Text pattern) {
  bool quoted = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char next = pattern[at];
    if (next == '\'' && !pattern.substr(at).starts_with("''")) {
      quoted = !quoted;
      continue;
    }
    if (next == '\'') ++at;
    const char lower = formats::to_lower(next);
    const char letter = !quoted && ((lower >= 'a' && lower <= 'z') || next == '[') ? next : '\0';
    if (letter != 0 && !known_letters.contains(letter)) {
      throw Error(fmt::format(
          "the letter {} in the pattern {} is not supported\n  Use any of {}, and put other text in quotes.", letter,
          formats::excerpt(pattern), known_letters));
    }
    if (pieces_.empty() || pieces_.back().letter != letter) pieces_.push_back({letter});
    ++pieces_.back().count;
    if (letter == 0) pieces_.back().text += next;
  }
}

void TimePattern::print(Moment local, Int offset, std::string& out) const {
  const Date date = date_of(local.days());
  for (const auto& [letter, count, text] : pieces_) {
    if (letter == 0) {
      out += text;
    } else if (is_offset(letter)) {
      append_offset(offset, letter, count, out);
    } else if (letter == 'S') {
      append_padded(local.nanos_of_second(), 9, out);
      out.resize(out.size() - 9 + count, '0');
    } else if (const auto names = names_for(letter, count); !names.empty()) {
      out += names[static_cast<std::size_t>(field_of(letter, local, date) - 1)].substr(0, count <= 3 ? 3 : Text::npos);
    } else {
      const Int number = field_of(letter, local, date);
      append_padded(is_year(letter) && count == 2 ? number % 100 : number, count, out);
    }
  }
}

struct TimePattern::Fields {
  Date date;
  Int day_of_year = 1;
  Int hour = 0;
  Int half_day = 0;
  Int minute = 0;
  Int second = 0;
  Int nanos = 0;
  std::optional<Int> offset;

  /// False if the number is out of the field's range.
  bool set(char letter, Int number) {
    switch (letter) {
      case 'M':
      case 'L': date.month = number; return true;
      case 'd': date.day = number; return true;
      case 'D': day_of_year = number; return number >= 1 && number <= 366;
      case 'a': half_day = number - 1; return true;
      case 'H': hour = number; return number < 24;
      case 'k': hour = number % 24; return number <= 24;
      case 'h':
      case 'K': hour = number % 12; return number <= 12;
      case 'm': minute = number; return number < 60;
      case 's': second = number; return number < 60;
      default: date.year = is_year(letter) ? number : date.year; return true;
    }
  }
};

bool TimePattern::take(const Piece& piece, bool next_is_number, Text& text, Fields& fields) {
  if (piece.letter == 0)
    return std::exchange(text, text.substr(std::min(piece.count, text.size()))).starts_with(piece.text);
  if (is_offset(piece.letter)) {
    const Text offset = text.substr(0, text.find_first_not_of("Z+-:0123456789"));
    text.remove_prefix(offset.size());
    if (const auto seconds = parse_utc_offset(offset)) fields.offset = seconds->count() * millis_per_second;
    return fields.offset.has_value();
  }
  if (const auto names = names_for(piece.letter, piece.count); !names.empty()) {
    const std::optional<Int> number = take_name(text, names);
    return number && fields.set(piece.letter, *number);
  }
  Int number = 0;
  std::size_t digits = 0;
  constexpr std::size_t most_digits = 9;
  const std::size_t most = std::min({next_is_number ? piece.count : most_digits, most_digits, text.size()});
  for (; digits < most && formats::is_digit(text[digits]); ++digits) number = number * 10 + (text[digits] - '0');
  text.remove_prefix(digits);
  if (piece.letter == 'S')
    fields.nanos = number * static_cast<Int>(Decimal::power_of_ten(9 - static_cast<int>(digits)));
  const bool lacks_century = is_year(piece.letter) && piece.count == 2 && digits == 2;
  return digits > 0 && fields.set(piece.letter, lacks_century ? 2000 + number : number);
}

std::optional<TimePattern::Reading> TimePattern::parse(Text text) const {
  Fields fields;
  for (auto piece = pieces_.begin(); piece != pieces_.end(); ++piece) {
    const auto next = piece + 1;
    const bool next_is_number = next != pieces_.end() && next->letter != 0 && !is_offset(next->letter) &&
                                names_for(next->letter, next->count).empty();
    if (!take(*piece, next_is_number, text, fields)) return std::nullopt;
  }
  const std::optional<Int> days = days_of(fields.date);
  if (!days) return std::nullopt;
  const Int hour = fields.hour < 12 ? fields.hour + 12 * fields.half_day : fields.hour;
  const Int seconds = (((*days + fields.day_of_year - 1) * 24 + hour) * 60 + fields.minute) * 60 + fields.second;
  return Reading{{seconds * millis_per_second + fields.nanos / nanos_per_milli, fields.nanos % nanos_per_milli},
                 fields.offset,
                 text.empty()};
}

}  // namespace flow::sql
