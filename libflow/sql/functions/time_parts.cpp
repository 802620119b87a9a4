#include <algorithm>
#include <array>

#include "libflow/sql/functions/function_table.hpp"
#include "libflow/sql/functions/time_unit.hpp"

namespace flow::sql {
namespace {

struct Part {
  Text name;
  Int (*of)(Moment);
  bool needs_date = true;
};

Int year_of(Moment moment) { return date_of(moment.days()).year; }

constexpr std::array parts = {
    Part{"MILLENNIUM", [](Moment moment) { return (year_of(moment) + 999) / 1000; }},
    Part{"CENTURY", [](Moment moment) { return (year_of(moment) + 99) / 100; }},
    Part{"DECADE", [](Moment moment) { return year_of(moment) / 10; }},
    Part{"YEAR", year_of},
    Part{"ISOYEAR", [](Moment moment) { return iso_week_of(moment.days()).year; }},
    Part{"QUARTER", [](Moment moment) { return (date_of(moment.days()).month + 2) / 3; }},
    Part{"MONTH", [](Moment moment) { return date_of(moment.days()).month; }},
    Part{"WEEK", [](Moment moment) { return iso_week_of(moment.days()).week; }},
    Part{"DAY", [](Moment moment) { return date_of(moment.days()).day; }},
    Part{"DOY", [](Moment moment) { return day_of_year(moment.days()); }},
    Part{"DOW", [](Moment moment) { return (weekday_of(moment.days()) + 1) % 7 + 1; }},
    Part{"ISODOW", [](Moment moment) { return weekday_of(moment.days()) + 1; }},
    Part{"EPOCH", [](Moment moment) { return floor_div(moment.millis, millis_per_second); }, false},
    Part{"HOUR", [](Moment moment) { return moment.millis_of_day() / millis_per_hour; }, false},
    Part{"MINUTE", [](Moment moment) { return moment.millis_of_day() / millis_per_minute % 60; }, false},
    Part{"SECOND", [](Moment moment) { return moment.millis_of_day() / millis_per_second % 60; }, false},
    Part{"MILLISECOND", [](Moment moment) { return moment.nanos_of_second() / nanos_per_milli; }, false},
    Part{"MICROSECOND", [](Moment moment) { return moment.nanos_of_second() / 1000; }, false},
    Part{"NANOSECOND", [](Moment moment) { return moment.nanos_of_second(); }, false},
};

Expression extract(Call& call) {
  const std::string name = call.keyword(0);
  const Type& type = call.type(1);
  const Part* part = std::ranges::find(parts, name, &Part::name);
  if (part == parts.end()) part = std::ranges::find(parts, time_unit(name).name, &Part::name);
  if (part->needs_date && type.id == TypeId::time) call.refuse("A TIME has no " + name + ".");
  const bool is_local = type.id == TypeId::timestamp_ltz && name != "EPOCH";
  const Int millis_per_value = type.id == TypeId::date ? millis_per_day : 1;
  return call.returns(Type::bigint(), [=, ticks = type.ticks_per_milli()](Frame& frame, Text, Int time) {
    const Moment moment = Moment::of(time * millis_per_value, ticks);
    return part->of(is_local ? moment.to_local(frame.zone()) : moment);
  });
}

Expression extract_from_interval(Call& call) {
  const TimeUnit& unit = time_unit(call.keyword(0));
  if (unit.interval_type() != call.type(1) || unit.size == 0) call.refuse("The interval has no such part.");
  // The next larger part, if the interval has one.
  Int within = std::numeric_limits<Int>::max();
  for (const Text larger : {"YEAR", "DAY", "HOUR", "MINUTE", "SECOND"}) {
    const TimeUnit& other = time_unit(larger);
    if (other.in_months == unit.in_months && other.size > unit.size) within = other.size;
  }
  return call.returns(Type::bigint(), [=](Text, Int interval) { return interval % within / unit.size; });
}

Expression part_by_name(Call& call) {
  std::string part = call.name;
  if (part.starts_with("DAYOF")) part = part == "DAYOFMONTH" ? "DAY" : "DO" + part.substr(5, 1);
  return sql::call("EXTRACT", {string_literal(part), call.arguments[0]});
}

}  // namespace

void add_time_parts(FunctionTable& table) {
  table.bind("EXTRACT(STRING, TEMPORAL)", extract);
  table.bind("EXTRACT(STRING, INTERVAL)", extract_from_interval);
  table.bind("YEAR|QUARTER|MONTH|WEEK|DAYOFYEAR|DAYOFMONTH|DAYOFWEEK|HOUR|MINUTE|SECOND(TEMPORAL)", part_by_name);
  table.add("LAST_DAY(DATE) DATE", [](Int days) {
    const Date date = date_of(days);
    return days - date.day + days_in_month(date.year, date.month);
  });
}

}  // namespace flow::sql
