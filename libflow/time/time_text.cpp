#include "libflow/time/time_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <ostream>
#include <span>

#include <cctz/civil_time.h>
#include <fmt/format.h>

#include "libflow/error.hpp"
#include "libflow/time/floor_division.hpp"

namespace flow {
namespace {

using std::chrono::seconds;

constexpr std::int64_t seconds_per_day = 86'400;
constexpr const char* not_a_time = "is not a time such as 2024-01-31 13:45:00; give its format with .time_format(...)";

const char* day_or_month_first(char mark) {
  if (mark == '.')
    return R"(could have its day or its month first; say which with .time_format(...), as in "%d.%m.%Y %H:%M:%S")";
  if (mark == '-')
    return R"(could have its day or its month first; say which with .time_format(...), as in "%d-%m-%Y %H:%M:%S")";
  return R"(could have its day or its month first; say which with .time_format(...), as in "%d/%m/%Y %H:%M:%S")";
}

constexpr std::array<std::string_view, 12> month_names = {"january",   "february", "march",    "april",
                                                          "may",       "june",     "july",     "august",
                                                          "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> weekday_names = {"monday", "tuesday",  "wednesday", "thursday",
                                                           "friday", "saturday", "sunday"};

// Each `take` function moves `text` past what it reads.

bool starts_with_digit(std::string_view text) { return !text.empty() && text.front() >= '0' && text.front() <= '9'; }

bool take_one_of(std::string_view& text, std::string_view choices) {
  const bool found = !text.empty() && std::ranges::count(choices, text.front()) > 0;
  if (found) text.remove_prefix(1);
  return found;
}

void take_all_of(std::string_view& text, std::string_view choices) {
  while (take_one_of(text, choices)) {
  }
}

struct Number {
  int value = 0;
  int digits = 0;
};

inline Number take_number(std::string_view& text, int most_digits) {
  Number number;
  for (; number.digits < most_digits && starts_with_digit(text); ++number.digits, text.remove_prefix(1)) {
    number.value = number.value * 10 + (text.front() - '0');
  }
  return number;
}

/// Takes one of `names` in any case, whole or cut to three letters or more. Gives its position from 1, or else 0.
int take_name(std::string_view& text, std::span<const std::string_view> names) {
  const auto lower = [](char letter) { return static_cast<char>(letter | 0x20); };
  const std::string_view word(text.begin(),
                              std::ranges::find_if(text, [&](char c) { return lower(c) < 'a' || lower(c) > 'z'; }));
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (word.size() < std::min<std::size_t>(3, names[i].size())) continue;
    if (!std::ranges::equal(word, names[i].substr(0, word.size()), {}, lower)) continue;
    text.remove_prefix(word.size());
    return static_cast<int>(i) + 1;
  }
  return 0;
}

struct Date {
  Number year;
  int month = 0;
  int day = 0;
};

/// `2024-01-31`, `2024/Jan/31`, `31 Jan 2024` or `Wed, January 31, 2024`.
const char* take_date(std::string_view& text, Date& date) {
  constexpr std::string_view gap = "-/., ";
  if (take_name(text, weekday_names) != 0) take_all_of(text, gap);
  const bool before_year_zero = take_one_of(text, "-");
  const Number first = take_number(text, 9);
  const bool has_gap = take_one_of(text, "-/. ");
  const int named_month = take_name(text, month_names);
  if (first.digits >= 4 && has_gap) {
    date.year = {before_year_zero ? -first.value : first.value, first.digits};
    date.month = named_month != 0 ? named_month : take_number(text, 2).value;
    if (!take_one_of(text, "-/. ") || !starts_with_digit(text)) return not_a_time;
    date.day = take_number(text, 2).value;
    return starts_with_digit(text) ? not_a_time : nullptr;
  }
  if (named_month == 0) {
    if (!has_gap || take_number(text, 2).digits == 0) return not_a_time;
    const std::string_view mark = text.substr(0, 1);
    return take_one_of(text, "-/.") ? day_or_month_first(mark.front()) : not_a_time;
  }
  take_all_of(text, gap);
  date.month = named_month;
  date.day = first.digits > 0 ? first.value : take_number(text, 2).value;
  if (first.digits == 0 && !take_one_of(text, gap)) return not_a_time;
  take_all_of(text, gap);
  date.year = take_number(text, 5);
  return date.year.digits == 4 && !before_year_zero ? nullptr : not_a_time;
}

/// `13:45`, `13:45:00.123456` or `1:45 PM`, as milliseconds since midnight.
std::optional<int> take_time_of_day(std::string_view& text) {
  Number hour = take_number(text, 2);
  if (hour.digits == 0 || !take_one_of(text, ":")) return std::nullopt;
  const Number minute = take_number(text, 2);
  Number second{0, 2};
  int millis = 0;
  if (take_one_of(text, ":")) {
    second = take_number(text, 2);
    if (take_one_of(text, ".,")) {
      const Number fraction = take_number(text, 3);
      if (fraction.digits == 0) return std::nullopt;
      millis = fraction.value * std::array{100, 10, 1}[fraction.digits - 1];
      while (starts_with_digit(text)) text.remove_prefix(1);
    }
  }
  if (!text.empty()) {
    take_all_of(text, " ");
    if (const int half = take_name(text, std::array<std::string_view, 2>{"am", "pm"}); half != 0) {
      if (hour.value < 1 || hour.value > 12) return std::nullopt;
      hour.value = hour.value % 12 + (half - 1) * 12;
      take_all_of(text, " ");
    }
  }
  if (minute.digits != 2 || second.digits != 2 || hour.value > 23 || minute.value > 59 || second.value > 59) return {};
  return ((hour.value * 60 + minute.value) * 60 + second.value) * 1000 + millis;
}

char digit(int value) { return static_cast<char>('0' + value % 10); }

void append_offset(seconds offset, std::string& out) {
  const auto total = std::abs(offset.count());
  out += fmt::format("{}{:02}:{:02}", offset.count() < 0 ? '-' : '+', total / 3600, total / 60 % 60);
  if (total % 60 != 0) out += fmt::format(":{:02}", total % 60);
}

}  // namespace

const char* TimeParser::read_day(std::string_view& text) {
  if (!date_.empty() && text.starts_with(date_) && !starts_with_digit(text.substr(date_.size()))) {
    text.remove_prefix(date_.size());
    return nullptr;
  }
  const std::string_view whole = text;
  Date date;
  if (const char* problem = take_date(text, date)) return problem;
  const cctz::civil_day day(date.year.value, date.month, date.day);
  if (day.month() != date.month || day.day() != date.day) return "is not a date in the calendar";

  date_ = whole.substr(0, whole.size() - text.size());
  day_ = day - cctz::civil_day();
  steady_offset_ =
      zone_.steady_offset_near(zone_.from_local(std::chrono::local_seconds(seconds(day_ * seconds_per_day))));
  return nullptr;
}

bool TimeParser::read_usual(std::string_view text, Timestamp& time) const {
  constexpr std::size_t date_size = 10;
  const bool utc = text.ends_with('Z');
  text.remove_suffix(utc ? 1 : 0);
  const bool has_millis = text.size() == 23 && text[19] == '.';
  if ((text.size() != 19 && !has_millis) || date_.size() != date_size || !(utc || steady_offset_)) return false;
  if (std::memcmp(text.data(), date_.data(), date_size) != 0) return false;
  if ((text[10] != ' ' && text[10] != 'T') || text[13] != ':' || text[16] != ':') return false;

  bool all_digits = true;
  const auto at = [&](std::size_t position) {
    const auto value = static_cast<unsigned>(text[position] - '0');
    all_digits &= value <= 9;
    return value;
  };
  const unsigned hour = at(11) * 10 + at(12);
  const unsigned minute = at(14) * 10 + at(15);
  const unsigned second = at(17) * 10 + at(18);
  const unsigned millis = has_millis ? at(20) * 100 + at(21) * 10 + at(22) : 0;
  if (!all_digits || hour > 23 || minute > 59 || second > 59) return false;
  const std::int64_t reading = day_ * seconds_per_day + std::int64_t{hour * 60 + minute} * 60 + second;
  time = Timestamp::from_millis((reading - (utc ? 0 : steady_offset_->count())) * 1000 + millis);
  return true;
}

const char* TimeParser::parse(std::string_view text, Timestamp& time) {
  return read_usual(text, time) ? nullptr : read_any(text, time);
}

[[gnu::noinline]] const char* TimeParser::read_any(std::string_view text, Timestamp& time) {
  if (const char* problem = read_day(text)) return problem;
  int millis = 0;
  if (!text.empty()) {
    if (!take_one_of(text, " Tt,:")) return not_a_time;
    take_all_of(text, " ");
    const auto time_of_day = take_time_of_day(text);
    if (!time_of_day) return not_a_time;
    millis = *time_of_day;
  }

  const std::chrono::local_seconds reading(seconds(day_ * seconds_per_day + millis / 1000));
  std::optional<seconds> offset = text.empty() ? steady_offset_ : parse_utc_offset(text);
  if (!offset && !text.empty()) return not_a_time;
  if (!offset) offset = zone_.offset_of(reading);

  // The whole seconds of `Timestamp::min()` overflow on their own as milliseconds.
  const auto instant = static_cast<__int128_t>((reading.time_since_epoch() - *offset).count()) * 1000 + millis % 1000;
  if (instant != static_cast<std::int64_t>(instant)) return "is outside the range of a Timestamp";
  time = Timestamp::from_millis(static_cast<std::int64_t>(instant));
  return nullptr;
}

void TimePrinter::append(Timestamp time, std::string& out) {
  const std::int64_t utc_second = floor_div(time.millis(), 1000);
  if (const auto utc_day = floor_div(utc_second, seconds_per_day); utc_day != utc_day_) {
    utc_day_ = utc_day;
    steady_offset_ = zone_.steady_offset_near(time);
  }
  const seconds offset = steady_offset_ ? *steady_offset_ : zone_.offset_at(time);
  const std::int64_t local_second = utc_second + offset.count();
  if (const auto local_day = floor_div(local_second, seconds_per_day); local_day != local_day_) {
    local_day_ = local_day;
    const auto day = cctz::civil_day() + local_day;
    date_ =
        fmt::format("{}{:04}-{:02}-{:02} ", day.year() < 0 ? "-" : "", std::abs(day.year()), day.month(), day.day());
  }

  const auto second = static_cast<int>(floor_mod(local_second, seconds_per_day));
  const auto millis = static_cast<int>(floor_mod(time.millis(), 1000));
  const int hour = second / 3600;
  const int minute = second / 60 % 60;
  const std::array clock = {
      digit(hour / 10),        digit(hour),   ':', digit(minute / 10),  digit(minute),      ':',
      digit(second % 60 / 10), digit(second), '.', digit(millis / 100), digit(millis / 10), digit(millis)};
  out.append(date_).append(clock.data(), millis == 0 ? clock.size() - 4 : clock.size());
  if (!steady_offset_ && zone_.repeats(zone_.to_local(time))) append_offset(offset, out);
}

std::string to_string(Timestamp time, const TimeZone& zone) {
  std::string text;
  TimePrinter(zone).append(time, text);
  return text;
}

std::ostream& operator<<(std::ostream& out, Timestamp time) { return out << to_string(time); }

Timestamp parse_timestamp(std::string_view text, const TimeZone& zone) {
  std::int64_t millis = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), millis);
  if (error == std::errc() && end == text.end()) return Timestamp::from_millis(millis);

  Timestamp time;
  if (const char* problem = TimeParser(zone).parse(text, time)) {
    throw Error(fmt::format("{:?} {}", text.substr(0, 80), problem));
  }
  return time;
}

}  // namespace flow
