#include "tests/conformance/driver/jobs.hpp"

namespace conformance {
namespace {

using Results = flow::StreamWithLate<Row, Element>;

/// One of the built-in triggers, picked when the case is read.
struct ChosenTrigger {
  bool counts = false;
  bool repeats = false;
  flow::CountTrigger count;
  flow::ContinuousTrigger<flow::TimeDomain::event> continuous;

  explicit ChosenTrigger(const WindowSpec& spec = {})
      : counts(spec.trigger == "count"),
        repeats(spec.trigger == "continuous"),
        count(flow::every_count(static_cast<std::uint64_t>(spec.trigger_count))),
        continuous(flow::every(spec.trigger_interval)) {}

  flow::TriggerAction on_record(const Element& record, flow::Timestamp time, flow::TriggerContext& context) {
    if (counts) return count.on_record(record, time, context);
    return repeats ? continuous.on_record(record, time, context) : flow::EndTrigger::on_record(record, time, context);
  }

  flow::TriggerAction on_timer(flow::Timer timer, flow::TriggerContext& context) {
    if (counts) return flow::TriggerAction::wait;
    return repeats ? continuous.on_timer(timer, context) : flow::EndTrigger::on_timer(timer, context);
  }

  void merge(const ChosenTrigger& part, flow::TriggerContext& context) {
    count.merge(part.count, context);
    continuous.merge(part.continuous, context);
  }
};
BOOST_DESCRIBE_STRUCT(ChosenTrigger, (), (count, continuous))

std::int64_t key_number(std::int64_t key) { return key; }
std::int64_t key_number(std::monostate) { return 0; }

/// Rows of key, start, end, count and sum.
auto count_and_sum(const auto& windows) {
  const auto describe = [](const auto& key, const flow::Firing& firing, const auto& totals, flow::Collector<Row>& out) {
    const bool has_bounds = firing.window.end != flow::Timestamp::max();
    out.emit({key_number(key), has_bounds ? firing.window.start.millis() : 0,
              has_bounds ? firing.window.end.millis() : 0, std::get<0>(totals), std::get<1>(totals)});
  };
  return windows.template process<Row>(flow::all_of<Element>(flow::count(), flow::sum(&Element::value)), describe);
}

Results with_default_trigger(const WindowSpec& spec, const Elements& input, const auto& windows) {
  if (!spec.keyed) return count_and_sum(input.window_all(windows).allowed_lateness(spec.lateness));
  return count_and_sum(input.key_by(&Element::key).window(windows).allowed_lateness(spec.lateness));
}

Results with_trigger(const WindowSpec& spec, const Elements& input, const auto& windows) {
  const auto windowed = input.key_by([keyed = spec.keyed](const Element& record) { return keyed ? record.key : 0; })
                            .window(windows)
                            .allowed_lateness(spec.lateness);
  const auto with_evictor = [&](const auto& triggered) {
    if (!spec.evictor) return count_and_sum(triggered);
    return count_and_sum(triggered.evict(flow::keep_last(static_cast<std::size_t>(*spec.evictor))));
  };
  const ChosenTrigger trigger(spec);
  return spec.purging ? with_evictor(windowed.trigger(flow::purging(trigger)))
                      : with_evictor(windowed.trigger(trigger));
}

Results add_windows(const WindowSpec& spec, const Elements& input) {
  if (!spec.trigger.empty() || spec.evictor) {
    return is_on_grid(spec) ? with_trigger(spec, input, grid_of(spec))
                            : with_trigger(spec, input, flow::sessions(GapOf(spec)));
  }
  if (is_on_grid(spec)) return with_default_trigger(spec, input, grid_of(spec));
  if (spec.type == "session") return with_default_trigger(spec, input, flow::sessions(spec.gap));
  return with_default_trigger(spec, input, flow::sessions(GapOf(spec)));
}

constexpr std::size_t time_column = 3;

}  // namespace

void add_time_windows(const Case& test, const Elements& input, Answer& answer) {
  const Results first = add_windows(test.windows.front(), input);
  if (test.windows.size() == 1) {
    answer.write_output(first, time_column);
    answer.write_late(first.late());
    return;
  }
  // Whether a second firing is late for the next stage depends on timing once several subtasks feed that.
  const auto as_record = [](const Row& row) {
    return Element{row[0], flow::Timestamp::from_millis(row[2] - 1), row[4]};
  };
  const Results second = add_windows(test.windows.back(), first.parallelism(1).map(as_record));
  answer.write_output(second, time_column);
  answer.write_late(first.late(), 0);
  answer.write_late(second.late(), 1);
}

void add_count_windows(const Case& test, const Elements& input, Answer& answer) {
  const auto size = static_cast<std::uint64_t>(test.count_size);
  const auto slide = static_cast<std::uint64_t>(test.count_slide.value_or(0));
  const auto keyed = input.key_by(&Element::key);
  const auto rows = [&]() -> flow::Stream<Row> {
    if (slide == 0)
      return test.keyed ? count_and_sum(keyed.count_window(size)) : count_and_sum(input.count_window_all(size));
    return test.keyed ? count_and_sum(keyed.count_window(size, slide))
                      : count_and_sum(input.count_window_all(size, slide));
  };
  answer.write_output(rows(), time_column);
}

}  // namespace conformance
