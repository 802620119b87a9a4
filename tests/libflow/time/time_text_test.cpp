#include "libflow/time/time_text.hpp"

#include <random>

#include "libflow/error.hpp"
#include "tests/support/catch.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;
using test::mentions;

constexpr Timestamp new_year = Timestamp::from_seconds(1'704'067'200);  // 2024-01-01 in UTC.

TEST_CASE("The usual spellings of an instant all read alike") {
  for (const char* text :
       {"2024-01-01 00:00:00", "2024-01-01T00:00:00Z", "2024-01-01T02:00:00+02:00", "2024-01-01T02:00:00+0200",
        "2023-12-31 19:00:00-05", "2024-01-01 00:00:00 UTC", "2024-01-01", "2024/1/1 0:00", "2024.01.01 00:00",
        "1 Jan 2024", "01-JAN-2024 00:00", "January 1, 2024 12:00 AM", "Mon, 01 Jan 2024 00:00:00 GMT",
        "01/Jan/2024:01:00:00 +0100", "1704067200000"}) {
    CAPTURE(text);
    CHECK(parse_timestamp(text) == new_year);
  }
  CHECK(parse_timestamp("2024-01-01T00:00:00.123956Z") == new_year + 123ms);
  CHECK(parse_timestamp("2024-01-01 00:00:00,5") == new_year + 500ms);
  CHECK(parse_timestamp("Jan 1 2024 1:30 pm") == new_year + 13h + 30min);
}

TEST_CASE("Impossible and incomplete times are refused") {
  for (const char* text : {"", "2023-02-29", "2024-13-01", "2024-01-00", "2024-01-011", "2024-01", "2024-01-01 24:00",
                           "2024-01-01 10:60", "2024-01-01 10", "2024-01-01 10:00:0", "2024-01-01 10:00 CET",
                           "2024-01-01 13:00 PM", "1 Jan 24", "Jan 2024", "999999999-01-01", "yesterday"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_timestamp(text), Error);
  }
}

TEST_CASE("A date that could have its day or its month first asks for a format") {
  CHECK_THROWS_WITH(parse_timestamp("03/04/2024"), mentions("day or its month first") && mentions(".time_format("));
}

TEST_CASE("A time prints in its zone, with milliseconds only when it has some") {
  CHECK(to_string(new_year) == "2024-01-01 00:00:00");
  CHECK(to_string(new_year - 10ms) == "2023-12-31 23:59:59.990");
  CHECK(to_string(Timestamp::from_millis(-1)) == "1969-12-31 23:59:59.999");
  CHECK(to_string(new_year, TimeZone::named("Asia/Kolkata")) == "2024-01-01 05:30:00");
  CHECK(to_string(new_year, TimeZone::named("UTC-8")) == "2023-12-31 16:00:00");
}

TEST_CASE("An hour that the clocks show twice prints with its offset, and reads as the first without one") {
  const TimeZone paris = TimeZone::named("Europe/Paris");
  const Timestamp first = parse_timestamp("2024-10-27T00:30:00Z");
  CHECK(to_string(first - 1h, paris) == "2024-10-27 01:30:00");
  CHECK(to_string(first, paris) == "2024-10-27 02:30:00+02:00");
  CHECK(to_string(first + 1h, paris) == "2024-10-27 02:30:00+01:00");
  CHECK(parse_timestamp("2024-10-27 02:30:00", paris) == first);
}

TEST_CASE("A time that the clocks skip moves forward with them") {
  const TimeZone paris = TimeZone::named("Europe/Paris");
  CHECK(to_string(parse_timestamp("2024-03-31 02:30:00", paris), paris) == "2024-03-31 03:30:00");
}

TEST_CASE("Every timestamp reads back from its text in every zone") {
  const TimeZone zone = TimeZone::named(GENERATE("UTC", "America/New_York", "Australia/Lord_Howe", "+14:00"));
  TimePrinter printer(zone);
  TimeParser parser(zone);
  const auto reads_back = [&](Timestamp time) {
    std::string text;
    printer.append(time, text);
    Timestamp read;
    return parser.parse(text, read) == nullptr && read == time;
  };
  CHECK(reads_back(Timestamp::min()));
  CHECK(reads_back(Timestamp::max()));
  for (Timestamp time = new_year; time < new_year + 366 * 24h; time = time + 47min) REQUIRE(reads_back(time));
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    REQUIRE(reads_back(Timestamp::from_millis(static_cast<std::int64_t>(random()) >> (i % 40))));
  }
}

TEST_CASE("A local day starts at its first instant, however long the day before was") {
  const TimeZone paris = TimeZone::named("Europe/Paris");
  const Timestamp noon = parse_timestamp("2024-03-31 12:00", paris);
  CHECK(paris.start_of_day(noon) == parse_timestamp("2024-03-30T23:00:00Z"));
  CHECK(paris.start_of_day(noon, 1) - paris.start_of_day(noon) == 23h);
  CHECK(TimeZone().start_of_day(new_year - 1ms, -1) == new_year - 48h);
  CHECK(paris.start_of_day(Timestamp::max(), 1) == Timestamp::max());
  CHECK(paris.start_of_day(Timestamp::min()) == Timestamp::min());

  const TimeZone without_midnight = TimeZone::named("America/Sao_Paulo");
  const Timestamp start = without_midnight.start_of_day(parse_timestamp("2018-11-04T15:00:00Z"));
  CHECK(to_string(start, without_midnight) == "2018-11-04 01:00:00");
}

TEST_CASE("A zone that is unknown or that depends on the machine is refused") {
  for (const char* name : {"", "Mars/Olympus", "localtime", "/etc/localtime", "Etc/../localtime", "+25:00"}) {
    CHECK_THROWS_WITH(TimeZone::named(name), mentions("unknown time zone"));
  }
  CHECK(TimeZone::named("Europe/Paris").name() == "Europe/Paris");
}

TEST_CASE("seconds beyond the range of a Timestamp saturate") {
  constexpr std::int64_t nanoseconds = 1'700'000'000'000'000'000;
  CHECK(Timestamp::from_seconds(nanoseconds) == Timestamp::max());
  CHECK(Timestamp::from_seconds(-nanoseconds) == Timestamp::min());
  CHECK(Timestamp::from_seconds(-2).millis() == -2000);
}

}  // namespace
}  // namespace flow
