#include <array>
#include <bit>
#include <limits>
#include <map>
#include <random>
#include <set>

#include "tests/libflow/formats/reading.hpp"

namespace flow::test {
namespace {

using namespace std::string_literals;

enum class Side : std::uint8_t { buy, sell };
BOOST_DESCRIBE_ENUM(Side, buy, sell)

enum class Code : std::int16_t {};

struct Tree {
  int value = 0;
  std::vector<Tree> children;
};
BOOST_DESCRIBE_STRUCT(Tree, (), (value, children))

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the expected text.
struct Everything {
  bool flag = false;
  std::int64_t count = 0;
  double ratio = 0;
  float weight = 0;
  Timestamp time;
  std::chrono::seconds wait{};
  Side side = Side::buy;
  Code code{};
  Sale sale;
  std::tuple<int, std::string> pair;
  std::optional<std::array<int, 2>> point;
  std::map<std::string, std::set<int>> by_name;
  std::map<int, std::vector<bool>> by_number;
  std::monostate nothing;
};
BOOST_DESCRIBE_STRUCT(Everything, (),
                      (flag, count, ratio, weight, time, wait, side, code, sale, pair, point, by_name, by_number,
                       nothing))

struct Undescribed {};

static_assert(Formattable<Everything> && Formattable<Tree> && Formattable<BadRecord> && Formattable<FileSplit>);
static_assert(!Formattable<Undescribed> && !Formattable<std::vector<std::pair<int, Undescribed>>> &&
              !Formattable<int*>);

template <class T>
void check_round_trip(const std::vector<T>& records) {
  const TimeZone zone = TimeZone::named("America/New_York");
  Rows expected;
  for (const T& record : records) expected.push_back(written(record));
  for (const Format format : {Format::csv, Format::json_lines}) {
    RecordWriter writer(format, schema_of<T>(), zone);
    std::string content;
    writer.append_header(content);
    for (const T& record : records) writer.append(&record, content);
    CHECK(read<T>(content, {.path = "out", .format = format}, zone) == expected);
  }
}

std::string random_text(std::mt19937_64& random) {
  const std::vector pieces = {"a"s, ","s, ";"s, "\""s, "'"s, "\n"s, "\r"s, "\t"s, " "s,
                              "="s, "-"s, "1"s, "\\"s, "é"s, "😀"s, "NA"s, "\0"s};
  std::string text;
  for (auto length = random() % 5; length > 0; --length) text += pieces[random() % pieces.size()];
  return text;
}

Everything random_record(std::mt19937_64& random) {
  const auto number = [&] { return static_cast<int>(random()); };
  Everything record;
  record.flag = number() > 0;
  record.count = static_cast<std::int64_t>(random());
  record.ratio = std::bit_cast<double>(random());
  record.weight = std::bit_cast<float>(number());
  record.time = Timestamp::from_millis(record.count >> (random() % 40));
  record.wait = std::chrono::seconds(number());
  record.side = static_cast<Side>(random() % 3);
  record.code = static_cast<Code>(static_cast<std::int16_t>(number()));
  record.sale = {random_text(random), number(), Decimal::from_parts(number() % 100'000, 3), {}};
  record.pair = {number(), random_text(random)};
  if (number() > 0) record.sale.note = random_text(random);
  if (number() > 0) record.point = {number(), number()};
  if (number() > 0) record.by_name[random_text(random)] = {number(), number()};
  if (number() > 0) record.by_number[number()] = {true, false};
  return record;
}

TEST_CASE("Nested values are objects and arrays in JSON, and dotted columns in CSV") {
  const Everything record{true,
                          -7,
                          0.1,
                          0.1F,
                          Timestamp::from_millis(1500),
                          std::chrono::seconds(3),
                          Side::sell,
                          Code{4},
                          {"Tea", 2, Decimal::parse("1.50"), {}},
                          {1, "x"},
                          {{5, 6}},
                          {{"k", {8}}},
                          {{9, {true}}},
                          {}};
  CHECK(written(record) ==
        R"({"flag":true,"count":-7,"ratio":0.1,"weight":0.1,"time":"1970-01-01 00:00:01.500","wait":3,"side":"sell",)"
        R"("code":4,"sale":{"product":"Tea","quantity":2,"unit_price":1.50,"note":null},"pair":[1,"x"],"point":[5,6],)"
        R"("by_name":{"k":[8]},"by_number":[[9,[true]]],"nothing":null})");
  CHECK(written(record, Format::csv) ==
        R"(true,-7,0.1,0.1,1970-01-01 00:00:01.500,3,sell,4,Tea,2,1.50,,1,x,"[5,6]","{""k"":[8]}","[[9,[true]]]",)");

  std::string header;
  RecordWriter(Format::csv, schema_of<Everything>(), {}).append_header(header);
  CHECK(header ==
        "flag,count,ratio,weight,time,wait,side,code,sale.product,sale.quantity,sale.unit_price,sale.note,"
        "pair.0,pair.1,point,by_name,by_number,nothing\n");
}

TEST_CASE("Random records read back equal from both formats") {
  std::mt19937_64 random(1);
  std::vector<Everything> records;
  std::vector<std::optional<std::string>> texts;
  for (int i = 0; i < 1000; ++i) {
    records.push_back(random_record(random));
    texts.push_back(records.back().sale.note);
  }
  check_round_trip(records);
  check_round_trip(texts);
}

TEST_CASE("Bare values, empty values and types that hold themselves read back equal") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  check_round_trip<double>({-0.0, 5e-324, infinity, -infinity, std::numeric_limits<double>::quiet_NaN()});
  check_round_trip<Timestamp>({Timestamp::min(), Timestamp::max()});
  check_round_trip<std::string>({"", " ", "value", "'=1"});
  check_round_trip<std::pair<std::optional<int>, std::optional<std::string>>>({{}, {0, ""}, {}});
  check_round_trip<Tree>({{1, {{2, {{3, {}}}}, {4, {}}}}});
}

TEST_CASE("JSON output is valid whatever bytes a string holds") {
  CHECK(written("\"\\\n\x01é\xFF\xE2\x82"s) == "\"\\\"\\\\\\n\\u0001é\uFFFD\uFFFD\uFFFD\"");
  CHECK(written(std::numeric_limits<double>::quiet_NaN()) == R"("NaN")");
}

TEST_CASE("Text that a spreadsheet would run stays text, unless verbatim") {
  CHECK(written("=1+1"s, Format::csv) == "'=1+1");
  CHECK(written("'@home"s, Format::csv) == "''@home");
  CHECK(written("-2+3"s, Format::csv) == "'-2+3");
  CHECK(written("-2.5"s, Format::csv) == "-2.5");
  CHECK(written("'tis"s, Format::csv) == "'tis");

  const std::string formula = "=1+1";
  std::string line;
  RecordWriter(Format::csv, schema_of<std::string>(), {}, true).append(&formula, line);
  CHECK(line == "=1+1\n");
  CHECK(read<std::string>("value\n'=1\n", {.path = "in.csv", .verbatim = true}) == Rows{R"("'=1")"});
}

TEST_CASE("Only strings can be written as text") {
  CHECK(written("a,\"b"s, Format::text) == "a,\"b");
  CHECK_THROWS_WITH(written(1, Format::text), mentions("only a std::string"));
}

}  // namespace
}  // namespace flow::test
