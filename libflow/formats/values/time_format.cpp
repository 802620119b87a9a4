#include "libflow/formats/values/time_format.hpp"

#include <charconv>
#include <map>

#include <boost/algorithm/string/replace.hpp>
#include <cctz/time_zone.h>
#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/types/decimal.hpp"

namespace flow::formats {
namespace {

bool spells_a_date(std::int64_t number) {
  using namespace std::chrono;
  if (number < 1970'01'01 || number > 2099'12'31) return false;
  const auto digits = static_cast<unsigned>(number);
  return (year(static_cast<int>(digits / 10'000)) / month(digits / 100 % 100) / day(digits % 100)).ok();
}

/// Refuses numbers that are odd as milliseconds and ordinary as something else, since nobody would see the mistake.
const char* doubt_about_millis(std::int64_t number) {
  if (number >= 1'000'000'000 && number < 4'000'000'000) {
    return R"(looks like seconds since 1970; say so with .time_format("epoch_seconds"), or else "epoch_millis")";
  }
  if (spells_a_date(number / 1'000'000))
    return R"(looks like a date and a time; say so with .time_format("%Y%m%d%H%M%S"))";
  if (number >= 10'000'000'000'000) {
    return R"(is far ahead as milliseconds; give its unit with .time_format("epoch_micros"), "epoch_nanos" or "epoch_millis")";
  }
  if (spells_a_date(number)) return R"(looks like a date; say so with .time_format("%Y%m%d"), or else "epoch_millis")";
  return nullptr;
}

/// `count * 10^exponent`, rounded down, if that fits.
std::optional<std::int64_t> to_millis(Decimal count, int exponent) {
  Int128 millis = count.coefficient();
  for (exponent -= count.scale(); exponent < 0; ++exponent) millis = millis / 10 - (millis % 10 < 0 ? 1 : 0);
  for (; exponent > 0 && millis == static_cast<std::int64_t>(millis); --exponent) millis *= 10;
  if (millis != static_cast<std::int64_t>(millis)) return std::nullopt;
  return static_cast<std::int64_t>(millis);
}

const char* parse_epoch(Decimal count, std::optional<int> stated_exponent, Timestamp& time) {
  const auto millis = to_millis(count, stated_exponent.value_or(0));
  if (!millis) return "is outside the range of a Timestamp";
  time = Timestamp::from_millis(*millis);
  if (stated_exponent) return nullptr;
  // Days since 1900, for the years from 1970 to 2099.
  if (count != *millis && *millis >= 25'569 && *millis <= 73'050)
    return R"(looks like a spreadsheet's number for a date; export it as a date and a time, or if it is seconds, say .time_format("epoch_seconds"))";
  if (count != *millis) return R"(is not whole milliseconds; if it is seconds, say .time_format("epoch_seconds"))";
  return doubt_about_millis(*millis);
}

}  // namespace

TimeFormat::TimeFormat(const std::string& format, const TimeZone& zone) : zone_(zone), usual_(zone) {
  static const std::map<std::string, int> epoch_exponents = {
      {"epoch_seconds", 3}, {"epoch_millis", 0}, {"epoch_micros", -3}, {"epoch_nanos", -6}};
  if (format.empty()) return;
  if (const auto unit = epoch_exponents.find(format); unit != epoch_exponents.end()) {
    epoch_exponent_ = unit->second;
    return;
  }
  if (!format.contains('%')) {
    throw Error(
        fmt::format("{} is not a time format\n  Give .time_format(...) a strptime pattern such as "
                    "\"%d/%m/%Y %H:%M:%S\", or epoch_seconds, epoch_millis, epoch_micros or epoch_nanos.",
                    excerpt(format)));
  }
  // In cctz's spelling: a year has four digits, seconds may have a fraction, and an offset may have a colon.
  pattern_ = format;
  for (const auto& [usual, exact] : {std::pair{"%F", "%Y-%m-%d"},
                                     {"%T", "%H:%M:%S"},
                                     {"%Y", "%E4Y"},
                                     {"%S.%f", "%S"},
                                     {"%S", "%E*S"},
                                     {"%z", "%Ez"}}) {
    boost::algorithm::replace_all(pattern_, usual, exact);
  }
  pattern_has_offset_ = pattern_.contains("%Ez") || pattern_.contains("%s");
  mismatch_ = fmt::format("is not a time in the format of .time_format({})", excerpt(format));
}

const char* TimeFormat::parse(std::string_view text, Timestamp& time) {
  if (!pattern_.empty()) {
    // Only ISO dates may stand in: any other spelling could be a misreading of what the pattern describes.
    const bool is_iso = text.size() >= 10 && text[4] == '-' && text[7] == '-' && !pattern_.starts_with("%E4Y-%d");
    return parse_pattern(text, time) || (is_iso && usual_.parse(text, time) == nullptr) ? nullptr : mismatch_.c_str();
  }
  const bool may_be_number = text.size() <= 4 || is_digit(text[4]);
  if (may_be_number && !epoch_exponent_) {
    std::int64_t millis = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), millis);
    time = Timestamp::from_millis(millis);
    if (error == std::errc() && end == text.end()) return doubt_about_millis(millis);
  }
  const char* problem = usual_.parse(text, time);
  if (problem == nullptr) return nullptr;
  const auto count = Decimal::try_parse(text);
  return count ? parse_epoch(*count, epoch_exponent_, time) : problem;
}

bool TimeFormat::parse_pattern(std::string_view text, Timestamp& time) const {
  std::chrono::sys_time<Duration> reading;
  if (!cctz::parse(pattern_, std::string(text), cctz::utc_time_zone(), &reading)) return false;
  time = Timestamp(reading);
  if (!pattern_has_offset_) time = time - zone_.offset_of(TimeZone().to_local(time));
  return true;
}

}  // namespace flow::formats
