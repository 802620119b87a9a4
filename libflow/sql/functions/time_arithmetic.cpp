#include <cmath>

#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/functions/function_table.hpp"
#include "libflow/sql/functions/time_unit.hpp"

namespace flow::sql {
namespace {

std::optional<Int> narrowed(Int128 value) {
  return value == static_cast<Int>(value) ? std::optional(static_cast<Int>(value)) : std::nullopt;
}

/// Adds to times of one type.
class Shifter {
 public:
  explicit Shifter(Type type)
      : type_(std::move(type)),
        ticks_per_milli_(type_.ticks_per_milli()),
        ticks_per_day_(type_.id == TypeId::date ? 1 : ticks_per_milli_ * millis_per_day) {}

  Int plus(Int time, Int128 count, const TimeUnit& unit, const TimeZone& zone) const {
    if (unit.in_months) return plus_months(time, fitting(narrowed(count * unit.size), type_), zone);
    const Int128 millis = count * unit.size;
    if (type_.id == TypeId::time) return floor_mod(time + static_cast<Int>(millis % millis_per_day), millis_per_day);
    const Int128 ticks = type_.id == TypeId::date ? millis / millis_per_day : millis * ticks_per_milli_;
    const Int sum = fitting(
        narrowed(time + ticks + (unit.nanos == 0 ? 0 : count * unit.nanos * ticks_per_milli_ / nanos_per_milli)),
        type_);
    if (!is_in_calendar(floor_div(sum, ticks_per_day_))) fail_to_fit(type_);
    return sum;
  }

 private:
  Int plus_months(Int time, Int months, const TimeZone& zone) const {
    if (type_.id == TypeId::time) return time;
    if (type_.id == TypeId::date) return fitting(sql::plus_months(time, months), type_);
    const bool is_instant = type_.id == TypeId::timestamp_ltz;
    Moment moment = Moment::of(time, ticks_per_milli_);
    if (is_instant) moment = moment.to_local(zone);
    moment.millis = fitting(sql::plus_months(moment.days(), months), type_) * millis_per_day + moment.millis_of_day();
    return fitting((is_instant ? moment.to_instant(zone) : moment).ticks(std::max(type_.precision, 3)), type_);
  }

  Type type_;
  Int ticks_per_milli_;
  Int ticks_per_day_;
};

Expression shift_by_interval(Call& call) {
  if (call.type(0).is_interval()) std::swap(call.arguments[0], call.arguments[1]);
  const TimeUnit& unit = time_unit(call.type(1).id == TypeId::month_interval ? "MONTH" : "MILLISECOND");
  const Int sign = call.name == "-" ? -1 : 1;
  // Nearly every watermark computes this for each row.
  if (const Type type = call.type(0); type.is_timestamp() && type.ticks_per_milli() == 1 && !unit.in_months) {
    return call.returns(type, [=](Int time, Int millis) {
      if (__builtin_mul_overflow(millis, sign, &millis) || __builtin_add_overflow(time, millis, &time) ||
          !Moment{time}.is_in_calendar())
        fail_to_fit(type);
      return time;
    });
  }
  return call.returns(call.type(0),
                      [unit, shifter = Shifter(call.type(0)), sign](Frame& frame, Int time, Int interval) {
                        return shifter.plus(time, Int128{interval} * sign, unit, frame.zone());
                      });
}

Expression timestamp_add(Call& call) {
  const TimeUnit& unit = time_unit(call.keyword(0));
  if (call.type(2).id == TypeId::date && !unit.in_months && unit.size < millis_per_day)
    call.convert(2, Type::timestamp(6));
  Type type = call.type(2);
  if (type.is_timestamp() && !unit.in_months && unit.size < millis_per_second) {
    type.precision = std::max(type.precision, unit.size == 1 ? 3 : 9 - static_cast<int>(std::log10(unit.nanos)));
    call.convert(2, type);
  }
  return call.returns(type, [unit, shifter = Shifter(type)](Frame& frame, Text, Int count, Int time) {
    return shifter.plus(time, count, unit, frame.zone());
  });
}

/// Whole months from one time to a later one, where the last day of a short month counts as any day after it.
Int months_between(Moment from, Moment to) {
  if (to.millis < from.millis) return -months_between(to, from);
  const Date start = date_of(from.days());
  const Date end = date_of(to.days());
  const Int months = (end.year - start.year) * 12 + end.month - start.month;
  const Int reached = plus_months(from.days(), months).value_or(0) * millis_per_day + from.millis_of_day();
  return reached > to.millis ? months - 1 : months;
}

Expression timestamp_difference(Call& call) {
  const TimeUnit& unit = time_unit(call.keyword(0));
  Type type = call.unify(1);
  if (type.id == TypeId::date || (type.id == TypeId::timestamp_ltz && unit.in_months)) {
    type = Type::timestamp(type.precision);
    for (const std::size_t side : {1, 2}) call.convert(side, type);
  }
  const Type result = unit.in_months || unit.size >= millis_per_second ? Type::integer() : Type::bigint();
  return call.returns(result, [=, ticks = type.ticks_per_milli(), highest = highest_of(result)](Text, Int from,
                                                                                                Int to) {
    if (unit.in_months) return months_between(Moment::of(from, ticks), Moment::of(to, ticks)) / unit.size;
    const Int128 span = Int128{to} - from;
    const Int count = fitting(
        narrowed(unit.size > 0 ? span / (Int128{unit.size} * ticks) : span * (nanos_per_milli / ticks) / unit.nanos),
        result);
    if (!is_within(count, highest)) fail_to_fit(result);
    return count;
  });
}

Expression add_intervals(Call& call) {
  const Type type = call.unify();
  return call.returns(type, [type, sign = call.name == "-" ? -1 : 1](Int left, Int right) {
    return fitting(narrowed(left + Int128{right} * sign), type);
  });
}

Expression scale_interval(Call& call) {
  if (call.type(1).is_interval()) std::swap(call.arguments[0], call.arguments[1]);
  const Type type = call.type(0);
  return call.returns(type, [type, divides = call.name == "/"](Int interval, double factor) {
    const double scaled = divides ? static_cast<double>(interval) / factor : static_cast<double>(interval) * factor;
    if (!(std::abs(scaled) < 0x1p53)) fail_to_fit(type);
    return static_cast<Int>(scaled);
  });
}

/// The start of the unit that holds `moment`, or of a later one.
Int start_of(const TimeUnit& unit, Moment moment, Int later) {
  if (!unit.in_months) {
    // 1970 began on a Thursday, and a week on Sunday.
    const Int offset = unit.name == "WEEK" ? 4 * millis_per_day : 0;
    return (floor_div(moment.millis + offset, unit.size) + later) * unit.size - offset;
  }
  const Date date = date_of(moment.days());
  // Centuries begin with their year 1.
  const Int offset = unit.size >= 1200 ? 12 : 0;
  const Int month = (floor_div(date.year * 12 + date.month - 1 - offset, unit.size) + later) * unit.size + offset;
  return fitting(days_of({floor_div(month, 12), floor_mod(month, 12) + 1, 1}), Type::date()) * millis_per_day;
}

Expression round_time(Call& call) {
  const TimeUnit& unit = time_unit(call.keyword(1));
  const Type type = call.type(0);
  if (unit.size == 0) call.refuse("It rounds to a MILLISECOND or more.");
  call.arguments_read = 1;
  return call.returns(type, [=, up = call.name != "FLOOR", ticks = type.ticks_per_milli()](Frame& frame, Int time) {
    Moment moment = type.id == TypeId::date ? Moment{time * millis_per_day} : Moment::of(time, ticks);
    const Moment given = moment;
    if (type.id == TypeId::timestamp_ltz) moment = moment.to_local(frame.zone());
    Int start = start_of(unit, moment, 0);
    if (up && (start != moment.millis || moment.nanos != 0)) start = start_of(unit, moment, 1);
    if (type.id == TypeId::date) return Moment{start}.days();
    if (type.id == TypeId::time) return floor_mod(start, millis_per_day);
    if (type.id == TypeId::timestamp_ltz) {
      // Within a day the offset is kept, since the clocks may show that hour twice.
      const bool is_short = !unit.in_months && unit.size < millis_per_day;
      start = is_short ? start - (moment.millis - given.millis) : Moment{start}.to_instant(frame.zone()).millis;
    }
    return fitting(Moment{start}.ticks(std::max(type.precision, 3)), type);
  });
}

}  // namespace

void add_time_arithmetic(FunctionTable& table) {
  table.bind("+|-(TEMPORAL, INTERVAL)", shift_by_interval);
  table.bind("+(INTERVAL, TEMPORAL)", shift_by_interval);
  table.bind("+|-(INTERVAL, INTERVAL)", add_intervals);
  table.bind("*|/(INTERVAL, DOUBLE)", scale_interval);
  table.bind("*(DOUBLE, INTERVAL)", scale_interval);
  table.bind("TIMESTAMPADD(STRING, INT, TEMPORAL)", timestamp_add);
  table.bind("TIMESTAMPDIFF(STRING, TEMPORAL, TEMPORAL)", timestamp_difference);
  table.bind("FLOOR|CEIL|CEILING(TEMPORAL, STRING)", round_time);
}

}  // namespace flow::sql
