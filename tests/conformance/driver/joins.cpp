#include <numeric>

#include "tests/conformance/driver/jobs.hpp"

namespace conformance {
namespace {

auto both_sides(const Elements& input) {
  const auto side = [&](std::int64_t number) {
    return input.filter([number](const Element& record) { return record.side == number; }).key_by(&Element::key);
  };
  return side(0).connect(side(1));
}

Row pair(const Element& left, const Element& right) { return {left.key, left.value, right.value}; }

Row summarize(std::int64_t key, const flow::Firing&, std::span<const Element> lefts, std::span<const Element> rights) {
  const auto sum = [](std::span<const Element> records) {
    return std::transform_reduce(records.begin(), records.end(), std::int64_t{0}, std::plus(),
                                 std::mem_fn(&Element::value));
  };
  return {key, std::ssize(lefts), sum(lefts), std::ssize(rights), sum(rights)};
}

constexpr std::size_t time_column = 1;

}  // namespace

void add_window_join(const Case& test, const Elements& input, Answer& answer) {
  const WindowSpec& spec = test.windows.front();
  const auto join = [&](const auto& windows) {
    const auto windowed = both_sides(input).window(windows).allowed_lateness(spec.lateness);
    return test.kind == "co_group" ? windowed.co_group(summarize) : windowed.join(pair);
  };
  const auto rows = is_on_grid(spec) ? join(grid_of(spec)) : join(flow::sessions(GapOf(spec)));
  answer.write_output(rows, time_column);
  // Flink has no late output here to compare with.
  rows.late().write(flow::discard());
}

void add_interval_join(const Case& test, const Elements& input, Answer& answer) {
  flow::Interval interval = flow::between(test.lower, test.upper);
  if (!test.lower_inclusive) interval = interval.lower_exclusive();
  if (!test.upper_inclusive) interval = interval.upper_exclusive();
  const auto rows = both_sides(input).interval_join(interval, pair);
  answer.write_output(rows, time_column);

  using Late = flow::Either<Element, Element>;
  answer.write_late(rows.late().filter(&Late::left).map([](const Late& late) { return *late.left; }), 0);
  answer.write_late(rows.late().filter(&Late::right).map([](const Late& late) { return *late.right; }), 1);
}

}  // namespace conformance
