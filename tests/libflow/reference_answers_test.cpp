// The answers that come with four public data sets, which were computed without flow. Each job runs on real threads.

#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/events.hpp"
#include "tests/support/watermark_trace.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

struct OrderLine {
  std::string stock_code;
  std::int64_t quantity = 0;
  Timestamp invoice_date;
  Decimal unit_price;
};
BOOST_DESCRIBE_STRUCT(OrderLine, (), (stock_code, quantity, invoice_date, unit_price))

struct PhoneMessage {
  std::string s_device_id;
  std::int64_t s_http_content_length = 0;
  Timestamp s_client_detection_time;
};
BOOST_DESCRIBE_STRUCT(PhoneMessage, (), (s_device_id, s_http_content_length, s_client_detection_time))

struct Handshake {
  Timestamp ts;
  int id_resp_p = 0;
};
BOOST_DESCRIBE_STRUCT(Handshake, (), (ts, id_resp_p))

struct Edit {
  Timestamp time;
  std::string channel;
  std::optional<std::string> page;
  std::int64_t delta = 0;
};
BOOST_DESCRIBE_STRUCT(Edit, (), (time, channel, page, delta))

std::string data(const std::string& path) { return FLOW_SOURCE_DIR "/../shared/data/" + path; }

struct Reference {
  /// Each test runs once for each of these.
  Reference() : parallelism(GENERATE(1U, 2U, 7U)) {}

  void sum(const TimedStream<Event>& events, Duration window) {
    seen.watch(sum_per_window(events, tumbling(window)));
    summary = run(job, {.parallelism = parallelism}, {.on_warning = [](const std::string&) {}});
    REQUIRE(summary.late == seen.late.size());
    for (const Total& row : seen.totals) total += row.value;
  }

  /// In pence.
  void sum_orders(const std::string& path) {
    const auto to_event = [](const OrderLine& line) {
      const Decimal pence = (line.quantity * line.unit_price * 100).rounded(0);
      return Event{line.stock_code, static_cast<std::int64_t>(pence.coefficient()), line.invoice_date};
    };
    sum(job.read(files<OrderLine>(data(path)), event_time(&OrderLine::invoice_date).in_order()).map(to_event), 1min);
  }

  TimedStream<Edit> edits() {
    return job.read(files<Edit>(data("wikipedia-edits")), event_time(&Edit::time).in_order());
  }

  std::string largest() const {
    const Total row = std::ranges::max(seen.totals, {}, &Total::value);
    return to_string(row.window_start) + " " + row.key + " " + std::to_string(row.value);
  }

  std::uint32_t parallelism;
  Job job;
  Observer seen;
  Summary summary;
  std::int64_t total = 0;
};

/// The figures for one allowed delay.
struct Answer {
  Duration delay{};
  std::size_t rows = 0;
  std::uint64_t late = 0;
  std::int64_t total = 0;
  std::int64_t largest = 0;
};

TEST_CASE_METHOD(Reference, "one day of retail orders gives the reference amounts") {
  sum_orders("online-retail/2010-12-01.csv");
  CHECK(summary.read == 3108);
  CHECK(summary.late == 0);
  CHECK(seen.totals.size() == 3003);
  CHECK(total == 5'863'556);
  CHECK(largest() == "2010-12-01 12:27:00 21137 162720");
}

TEST_CASE_METHOD(Reference, "twelve days of retail orders give the reference amounts") {
  sum_orders("online-retail");
  CHECK(summary.read == 31'102);
  CHECK(summary.late == 0);
  CHECK(seen.totals.size() == 30'147);
  CHECK(total == 53'035'691);
  CHECK(largest() == "2010-12-07 15:08:00 AMAZONFEE 1354133");
  CHECK(std::ranges::count_if(seen.totals, [](const Total& row) { return row.value < 0; }) == 487);
  CHECK(std::ranges::count(seen.totals, 0, &Total::value) == 185);
}

TEST_CASE_METHOD(Reference, "messages from phones give the reference sums and late counts at each delay") {
  const Answer answer = GENERATE(Answer{0ms, 5390, 95, 8'902'782}, Answer{100ms, 5391, 32, 8'955'076},
                                 Answer{1s, 5399, 14, 8'970'001}, Answer{5s, 5406, 0, 8'981'610});
  const auto time = event_time(&PhoneMessage::s_client_detection_time).out_of_order(answer.delay);
  sum(job.read(files<PhoneMessage>(data("umts-phones")), time).map([](const PhoneMessage& message) {
    return Event{message.s_device_id, message.s_http_content_length, message.s_client_detection_time};
  }),
      1s);
  CHECK(summary.read == 10'800);
  CHECK(summary.late == answer.late);
  CHECK(seen.totals.size() == answer.rows);
  CHECK(total == answer.total);
}

TEST_CASE_METHOD(Reference, "TLS handshakes give the reference counts and late counts at each delay") {
  const Answer answer = GENERATE(Answer{0s, 110, 3546, 6454, 564}, Answer{5s, 119, 262, 9738, 594},
                                 Answer{30s, 121, 4, 9996, 602}, Answer{120s, 121, 0, 10'000, 602});
  const auto handshakes =
      job.read(files<Handshake>(data("tls-handshakes")), event_time(&Handshake::ts).out_of_order(answer.delay));
  sum(handshakes.map([](const Handshake& line) { return Event{std::to_string(line.id_resp_p), 1, line.ts}; }), 10s);
  CHECK(summary.read == 10'000);
  CHECK(summary.late == answer.late);
  CHECK(seen.totals.size() == answer.rows);
  CHECK(total == answer.total);
  CHECK(largest() == "2018-03-24 17:16:10 443 " + std::to_string(answer.largest));
}

template <class Row>
std::vector<Timestamp> times_in(const std::string& path, Timestamp Row::* time) {
  std::vector<Timestamp> times;
  Job job;
  job.read(files<Row>(data(path))).write(callback([&](const Row& row) { times.push_back(row.*time); }));
  run(job);
  return times;
}

TEST_CASE("adaptive watermarks at 99% leave at most 2% of real records behind, with under twice the delay needed") {
  const bool phones = GENERATE(true, false);
  const std::vector<Timestamp> times = phones ? times_in("umts-phones", &PhoneMessage::s_client_detection_time)
                                              : times_in("tls-handshakes", &Handshake::ts);
  const double p99_lag = phones ? 204 : 6073;
  const WatermarkTrace trace({0.99, 0s, 1min}, times);
  CHECK(trace.share_behind(0, times.size()) <= 0.02);
  CHECK(trace.mean_delay(0, times.size()) < 2 * p99_lag);
}

TEST_CASE_METHOD(Reference, "Wikipedia edits give the reference sums for each channel") {
  const auto events = edits().map([](const Edit& edit) { return Event{edit.channel, edit.delta, edit.time}; });
  Observer counts;
  counts.watch(
      sum_per_window(events.map([](const Event& event) { return Event{event.key, 1, event.time}; }), tumbling(10min)));
  sum(events, 10min);
  CHECK(summary.read == 7000);
  CHECK(summary.late == 0);
  CHECK(seen.totals.size() == 705);
  CHECK(total == 1'582'961);
  CHECK(largest() == "2015-09-12 02:00:00 #en.wikipedia 112708");
  const Timestamp start = parse_timestamp("2015-09-12 02:00");
  CHECK(std::ranges::count(counts.totals, Total{start, start + 10min, "#en.wikipedia", 80}) == 1);
}

TEST_CASE_METHOD(Reference, "Wikipedia edits give the reference counts for each page") {
  sum(edits().filter(&Edit::page).map([](const Edit& edit) { return Event{*edit.page, 1, edit.time}; }), 1h);
  std::set<std::string> pages;
  for (const Total& row : seen.totals) pages.insert(row.key);
  CHECK(summary.late == 0);
  CHECK(total == 5708);
  CHECK(pages.size() == 5425);
  CHECK(seen.totals.size() == 5519);
  CHECK(std::ranges::max(seen.totals, {}, &Total::value).value == 5);
}

}  // namespace
}  // namespace flow::test
