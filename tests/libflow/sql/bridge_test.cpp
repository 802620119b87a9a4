#include <flow/sql.hpp>

#include "tests/support/catch.hpp"

namespace {

using namespace std::chrono_literals;
using flow::Decimal;
using flow::Timestamp;
using flow::test::mentions;

enum class Size : std::uint8_t { small, large };
BOOST_DESCRIBE_ENUM(Size, small, large)

struct Parcel {
  std::uint32_t id = 0;
  std::optional<std::string> note;
  Size size = Size::small;
  Decimal price;
  std::vector<std::tuple<bool, double>> scans;
  std::map<std::string, int> counts;
  Timestamp sent;

  friend bool operator==(const Parcel&, const Parcel&) = default;
};
BOOST_DESCRIBE_STRUCT(Parcel, (), (id, note, size, price, scans, counts, sent))

Parcel parcel(std::uint64_t number) {
  const auto id = static_cast<std::uint32_t>(number);
  const Timestamp sent = Timestamp::from_seconds(std::int64_t{id} * 4);
  if (id % 2 == 1) return {id, {}, Size::small, 0, {}, {}, sent};
  return {id, "fragile", Size::large, Decimal::parse("1.25"), {{true, 0.5}}, {{"a", 1}, {"b", 2}}, sent};
}

/// Five parcels, sent four seconds apart.
struct Post {
  Post() {
    tables.add("parcels", job.read(flow::generate(5, parcel), flow::event_time(&Parcel::sent).in_order()), "sent");
  }

  template <class T>
  std::vector<T> all_of(const flow::Stream<T>& stream) {
    std::vector<T> records;
    stream.write(flow::collect(records));
    flow::run(job, {.parallelism = 1});
    return records;
  }

  flow::Job job;
  flow::sql::Tables tables{job};
};

}  // namespace

TEST_CASE_METHOD(Post, "a record with fields of every kind comes through a query as it went in") {
  CHECK(all_of(tables.query<Parcel>("SELECT * FROM parcels WHERE id < 2")) == std::vector{parcel(0), parcel(1)});
}

TEST_CASE_METHOD(Post, "event time goes into a window of SQL and on to one of C++") {
  const auto counts = tables.timed_query<std::tuple<int, Timestamp>>(
      "SELECT COUNT(*), window_time FROM TUMBLE(TABLE parcels, DESCRIPTOR(sent), INTERVAL '5' SECOND) "
      "GROUP BY window_start, window_end, window_time");
  const auto windows = counts.window_all(flow::tumbling(15s)).aggregate(flow::count());
  CHECK(all_of<std::int64_t>(windows.map([](const auto& row) { return static_cast<std::int64_t>(row.value); })) ==
        std::vector<std::int64_t>{3, 1});
}

TEST_CASE_METHOD(Post, "a function gets NULL only where its parameter is optional") {
  tables.add_function("shout", [](const std::string& text) { return text + "!"; });
  tables.add_function("is_there", [](const std::optional<std::string>& text, int) { return text.has_value(); });
  using Row = std::tuple<std::optional<std::string>, bool>;
  CHECK(all_of(tables.query<Row>("SELECT SHOUT(note), is_there(note, 1) FROM parcels WHERE id < 2")) ==
        std::vector<Row>{{"fragile!", true}, {std::nullopt, false}});
  CHECK_THROWS_WITH(tables.query<Row>("SELECT shout(id) FROM parcels"), mentions("It takes (STRING)"));
}

TEST_CASE_METHOD(Post, "an updating query gives changes, and is refused as plain rows") {
  const std::string total = "SELECT SUM(price) FROM parcels";
  Decimal sum;
  for (const auto& [change, row] : all_of(tables.changes<Decimal>(total))) sum += adds(change) ? row : -row;
  CHECK(sum.to_string() == "3.75");
  CHECK_THROWS_WITH(tables.query<Decimal>(total), mentions("changes<Record>"));
}

TEST_CASE_METHOD(Post, "a query that does not suit its record is refused by the field's name") {
  CHECK_THROWS_WITH(tables.query<Parcel>("SELECT id FROM parcels"), mentions("no column for the field note"));
  CHECK_THROWS_WITH(tables.query<int>("SELECT note FROM parcels"), mentions("note is STRING"));
  CHECK_THROWS_WITH(tables.execute("SELECT 1"), mentions("query<Record>"));
}

TEST_CASE_METHOD(Post, "a NULL for a field that is not optional stops the job") {
  CHECK_THROWS_WITH(all_of(tables.query<std::string>("SELECT note FROM parcels")), mentions("std::optional"));
}
