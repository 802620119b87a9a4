#include <cmath>

#include "libflow/sql/data/time_reader.hpp"
#include "libflow/sql/functions/function_table.hpp"
#include "libflow/sql/functions/last_compiled.hpp"
#include "libflow/sql/functions/time_pattern.hpp"

namespace flow::sql {
namespace {

using Built = const std::string*;
using Pattern = LastCompiled<TimePattern>;

constexpr Text usual_pattern = "yyyy-MM-dd HH:mm:ss";

struct NamedZone {
  explicit NamedZone(Text name) : zone(TimeZone::named(name)) {}
  TimeZone zone;
};

Moment now(Frame& frame) { return {frame.environment().clock.now().millis()}; }
Moment local_now(Frame& frame) { return now(frame).to_local(frame.zone()); }

Built print_instant(Frame& frame, Moment instant, const TimePattern& pattern, const TimeZone& zone) {
  if (!is_in_calendar(instant.days())) return nullptr;
  const Moment local = instant.to_local(zone);
  pattern.print(local, local.millis - instant.millis, frame.text());
  return &frame.scratch;
}

Moment instant_of(const TimePattern::Reading& reading, const TimeZone& zone) {
  return reading.offset ? Moment{reading.local.millis - *reading.offset, reading.local.nanos}
                        : reading.local.to_instant(zone);
}

Expression date_format(Call& call) {
  if (call.type(0).id == TypeId::string) call.arguments[0] = try_cast(call.arguments[0], Type::timestamp(6));
  if (!call.type(0).is_timestamp()) call.convert(0, Type::timestamp());
  const Type& type = call.type(0);
  return call.returns(Type::string(), [is_instant = type.id == TypeId::timestamp_ltz, ticks = type.ticks_per_milli(),
                                       pattern = Pattern()](Frame& frame, Int time, Text format) mutable {
    return print_instant(frame, Moment::of(time, ticks), pattern(format), is_instant ? frame.zone() : TimeZone());
  });
}

Expression instant_from_number(Call& call) {
  const bool is_whole = call.type(0).is_integer();
  if (!is_whole) call.convert(0, Type::double_precision());
  return call.returns(Type::timestamp_ltz(), [is_whole](Frame& frame) -> std::optional<Int> {
    const Int precision = frame.get_or<Int>(1, 3);
    if (precision != 0 && precision != 3) fail("the precision must be 0, for seconds, or 3, for milliseconds");
    // Every instant in the calendar is exact as a double.
    const double number = is_whole ? static_cast<double>(frame.get<Int>(0)) : frame.get<double>(0);
    const double millis = precision == 0 ? number * millis_per_second : number;
    return std::abs(millis) < 1e15 ? Moment{static_cast<Int>(millis)}.ticks(3) : std::nullopt;
  });
}

void add_parsing(FunctionTable& table) {
  table.bind("TO_DATE(STRING)", [](Call& call) { return try_cast(call.arguments[0], Type::date()); });
  table.add("TO_DATE(STRING, TIME_PATTERN) DATE", [pattern = Pattern()](Text text, Text format) mutable {
    const auto reading = pattern(format).parse(text);
    return reading ? std::optional(reading->local.days()) : std::nullopt;
  });
  table.bind("TO_TIMESTAMP(STRING)", [](Call& call) { return try_cast(call.arguments[0], Type::timestamp()); });
  table.add("TO_TIMESTAMP(STRING, TIME_PATTERN) TIMESTAMP(3)",
            [pattern = Pattern(), usual = TimeReader(Type::timestamp(), {})](Text text, Text format) mutable {
              const auto reading = pattern(format).parse(text);
              return reading && reading->took_all_text ? reading->local.ticks(3) : usual.read(text);
            });
  table.bind("TO_TIMESTAMP_LTZ(NUMBER, INT?)", instant_from_number);
  // Unless it is given a zone, Flink reads the text in UTC and not in the session's.
  table.add("TO_TIMESTAMP_LTZ(STRING) TIMESTAMP_LTZ(3)",
            [in_utc = TimeReader(Type::timestamp_ltz(), {})](Text text) mutable { return in_utc.read(text); });
  table.add("TO_TIMESTAMP_LTZ(STRING, TIME_PATTERN, ZONE?) TIMESTAMP_LTZ(3)",
            [pattern = Pattern(), named = LastCompiled<NamedZone>()](Frame& frame, Text text, Text format) mutable {
              const auto reading = pattern(format).parse(text);
              const TimeZone& zone = named(frame.get_or<Text>(2, "UTC")).zone;
              return reading && reading->took_all_text ? instant_of(*reading, zone).ticks(3) : std::nullopt;
            });
  table.add("UNIX_TIMESTAMP(STRING, TIME_PATTERN?) BIGINT", [pattern = Pattern()](Frame& frame, Text text) mutable {
    const auto reading = pattern(frame.get_or<Text>(1, usual_pattern)).parse(text);
    return reading ? instant_of(*reading, frame.zone()).millis / millis_per_second : std::numeric_limits<Int>::min();
  });
}

void add_clock(FunctionTable& table) {
  table
      .add("CURRENT_TIMESTAMP|CURRENT_ROW_TIMESTAMP|NOW|PROCTIME() TIMESTAMP_LTZ(3)",
           [](Frame& frame) { return now(frame).millis; })
      .varying();
  table.add("LOCALTIMESTAMP() TIMESTAMP(3)", [](Frame& frame) { return local_now(frame).millis; }).varying();
  table.add("CURRENT_DATE() DATE", [](Frame& frame) { return local_now(frame).days(); }).varying();
  table
      .add("CURRENT_TIME|LOCALTIME() TIME(0)",
           [](Frame& frame) { return Moment{local_now(frame).millis_of_day()}.ticks(0); })
      .varying();
  table.add("UNIX_TIMESTAMP() BIGINT", [](Frame& frame) { return now(frame).millis / millis_per_second; }).varying();
}

}  // namespace

void add_time_conversions(FunctionTable& table) {
  table.bind("DATE_FORMAT(TEMPORAL, TIME_PATTERN)", date_format);
  table.bind("DATE_FORMAT(STRING, TIME_PATTERN)", date_format);
  table.add("FROM_UNIXTIME(DOUBLE, TIME_PATTERN?) STRING",
            [pattern = Pattern()](Frame& frame, double seconds) mutable -> Built {
              if (!(std::abs(seconds) < 1e12)) return nullptr;
              return print_instant(frame, {static_cast<Int>(seconds) * millis_per_second},
                                   pattern(frame.get_or<Text>(1, usual_pattern)), frame.zone());
            });
  table.add("CONVERT_TZ(STRING, ZONE, ZONE) STRING",
            [pattern = TimePattern(usual_pattern), source = LastCompiled<NamedZone>(),
             target = LastCompiled<NamedZone>()](Frame& frame, Text text, Text from, Text to) mutable -> Built {
              const auto reading = pattern.parse(text);
              return reading ? print_instant(frame, instant_of(*reading, source(from).zone), pattern, target(to).zone)
                             : nullptr;
            });
  add_parsing(table);
  add_clock(table);
}

}  // namespace flow::sql
