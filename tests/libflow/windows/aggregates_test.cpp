#include <cmath>
#include <limits>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

/// The aggregate's result, which must be the same for every cut of the values into two slices.
template <class T, class Aggregate>
auto result_of(const Aggregate& aggregate, const std::vector<T>& values) {
  const auto fold = [&](std::size_t from, std::size_t end) {
    auto total = aggregate.start(values[from]);
    while (++from < end) aggregate.add(total, values[from]);
    return total;
  };
  auto whole = aggregate.result(fold(0, values.size()));
  for (std::size_t cut = 1; cut < values.size(); ++cut) {
    auto total = fold(0, cut);
    aggregate.merge(total, fold(cut, values.size()));
    CHECK((aggregate.result(total) == whole));
  }
  return whole;
}

struct DistinctValues {
  void add(const Event& event) { values.insert(event.value); }
  void merge(const DistinctValues& other) { values.insert(other.values.begin(), other.values.end()); }
  std::int64_t result() const { return std::ssize(values); }

  std::set<std::int64_t> values;
};
BOOST_DESCRIBE_STRUCT(DistinctValues, (), (values))

/// One key, in the windows [-5,5), [0,10) and [5,15).
struct ThreeWindows : Sandbox {
  auto windows() {
    return read_events(job, {at(1, "k", 4), at(2, "k", 2), at(6, "k", 9), at(7, "k", 2)})
        .key_by(&Event::key)
        .window(sliding(10s, 5s));
  }
};

TEST_CASE("the built-in aggregates count, sum, average and find extremes") {
  const std::vector values{4, -2, 9, 2};
  CHECK(result_of(count(), values) == 4);
  CHECK(result_of(sum(), values) == 13);
  CHECK(result_of(mean(), values) == 3.25);
  CHECK(result_of(min(), values) == -2);
  CHECK(result_of(max(), values) == 9);
  CHECK(result_of<std::string>(min(), {"pear", "apple", "plum"}) == "apple");
  CHECK(result_of<Duration>(sum(), {1s, 500ms}) == 1500ms);
  CHECK(result_of<Duration>(mean(), {1s, 500ms}) == 750ms);
  CHECK(result_of(max(&Event::time), at_each({3, 8, 5})) == Timestamp::from_seconds(8));
}

TEST_CASE("decimals are summed exactly, and their mean has six places") {
  const std::vector values{Decimal::parse("0.10"), Decimal::parse("0.2"), Decimal::parse("0.2")};
  CHECK(result_of(sum(), values).to_string() == "0.50");
  CHECK(result_of(mean(), values).to_string() == "0.166667");
}

TEST_CASE("narrow numbers are summed in 64 bits") {
  CHECK(result_of<std::int32_t>(sum(), {2'000'000'000, 2'000'000'000}) == 4'000'000'000);
  CHECK(result_of<bool>(sum(), {true, false, true}) == 2);
  CHECK(result_of<float>(sum(), {16'777'216, 1}) == 16'777'217.0);
}

TEST_CASE("absent values are skipped, and the result is absent if all were") {
  const std::vector<std::optional<int>> some{std::nullopt, 3, std::nullopt, 5};
  CHECK(result_of(sum(), some) == 8);
  CHECK(result_of(mean(), some) == 4.0);
  CHECK(result_of(min(), some) == 3);
  CHECK(result_of(count(), some) == 4);
  const std::vector<std::optional<int>> none(2);
  CHECK_FALSE(result_of(sum(), none));
  CHECK_FALSE(result_of(mean(), none));
  CHECK_FALSE(result_of(max(), none));
}

TEST_CASE("NaN is never an extreme, wherever it stands") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK(result_of<double>(min(), {nan, 2, nan, 1, nan}) == 1);
  CHECK(result_of<double>(max(), {nan, 2, nan, 1, nan}) == 2);
}

TEST_CASE_METHOD(Sandbox, "a sum that overflows fails the job, whether in one slice or across two") {
  const std::int64_t second = GENERATE(2, 7);
  const Events events{at(1, "k", std::numeric_limits<std::int64_t>::max()), at(second)};
  seen.watch(sum_per_window(read_events(job, events), sliding(10s, 5s)).name("totals"));
  CHECK_THROWS_WITH(finish(), mentions("\"totals\" failed: the sum does not fit in 64 bits"));
}

TEST_CASE_METHOD(ThreeWindows, "several aggregates, the user's own among them, give a tuple") {
  using Values = std::tuple<std::int64_t, std::int64_t, double, std::int64_t>;
  std::vector<Values> rows;
  windows()
      .aggregate(count(), max(&Event::value), mean(&Event::value), accumulate<DistinctValues>())
      .write(callback([&](const auto& row) { rows.push_back(row.value); }));
  finish();
  CHECK(rows == std::vector<Values>{{2, 4, 3, 2}, {4, 9, 4.25, 3}, {2, 9, 5.5, 2}});
}

TEST_CASE_METHOD(Sandbox, "reduce folds a window's records in order, however many slices it has") {
  Events events;
  for (std::int64_t digit = 1; digit <= 9; ++digit) events.push_back(at(digit, std::to_string(digit)));
  Lines folded;
  read_events(job, events)
      .key_by(&Event::value)
      .window(sliding(7s, 1s))
      .reduce([](Event left, const Event& right) {
        left.key += right.key;
        return left;
      })
      .write(callback([&](const auto& row) { folded.push_back(row.value.key); }));
  finish();
  CHECK(folded == Lines{"1", "12", "123", "1234", "12345", "123456", "1234567", "2345678", "3456789", "456789", "56789",
                        "6789", "789", "89", "9"});
}

TEST_CASE_METHOD(ThreeWindows, "apply sees the key, the window and all its records") {
  Lines rows;
  windows()
      .apply([](const std::string& key, const Window& window, std::span<const Event> events) {
        std::string text = key + " until " + std::to_string(window.end.millis()) + ":";
        for (const Event& event : events) text += " " + std::to_string(event.value);
        return text;
      })
      .write(callback([&](const auto& row) { rows.push_back(row.value); }));
  finish();
  CHECK(rows == Lines{"k until 5000: 4 2", "k until 10000: 4 2 9 2", "k until 15000: 9 2"});
}

TEST_CASE_METHOD(ThreeWindows, "process emits any number of records, at its window's last millisecond or aside") {
  const SideOutput<Event> large("large");
  const auto rows = windows().process(
      [=](const std::string&, const Firing& firing, std::span<const Event> events, Collector<Event>& out) {
        if (firing.window.start == Timestamp()) return;
        for (const Event& event : events) event.value > 5 ? out.emit(large, event) : out.emit(event);
      });
  std::vector<std::int64_t> times;
  rows.write(callback([&](const Event&, Timestamp time) { times.push_back(time.millis()); }));
  Events aside;
  rows.side_output(large).write(collect(aside));
  finish();
  CHECK(times == std::vector<std::int64_t>{4999, 4999, 14'999});
  CHECK(aside == Events{at(6, "k", 9)});
}

}  // namespace
}  // namespace flow::test
