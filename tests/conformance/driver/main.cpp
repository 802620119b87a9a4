// Answers the cases of ../streams, one a line, as check.py expects.
// With FLOW_CASES_RESTORE set, the job is stopped and restored between every two inputs.

#include <cstdlib>
#include <iostream>

#include <flow/testing.hpp>
#include <fmt/ranges.h>

#include "libflow/time/watermark_valve.hpp"
#include "tests/conformance/driver/jobs.hpp"
#include "tests/support/memory_file_system.hpp"

namespace conformance {
namespace {

constexpr std::uint32_t parallelism = 3;

struct WatermarksInInput {
  static void on_event(const Element& element, flow::Timestamp, flow::WatermarkOutput& out) {
    if (element.is_watermark) out.emit(element.time);
  }
};

Elements read(flow::Job& job, const Case& test, const auto& source) {
  const auto time = flow::event_time(&Element::time).future_tolerance(flow::Duration::max());
  if (test.delay) return job.read(source, time.out_of_order(*test.delay));
  const auto unless_watermark = [](const Element& element) {
    return element.is_watermark ? flow::Timestamp() : element.time;
  };
  return job
      .read(source,
            flow::event_time(unless_watermark).future_tolerance(flow::Duration::max()).watermarks(WatermarksInInput()))
      .filter([](const Element& element) { return !element.is_watermark; });
}

void run_at_full_speed(const Case& test, auto add_operator, Answer& answer) {
  flow::Job job;
  add_operator(test, read(job, test, flow::range(test.input)), answer);
  flow::run(job, {.parallelism = parallelism}, {.on_warning = [](const std::string&) {}});
}

/// The cases fix the order of records across two streams, which takes feeding them one at a time.
void run_in_lockstep(const Case& test, auto add_operator, Answer& answer) {
  flow::Job job;
  const flow::TestSource<Element> source;
  add_operator(test, read(job, test, source), answer);
  flow::TestRun run(job, {.options = {.parallelism = parallelism}});
  for (const Element& element : test.input) {
    source.push(element);
    run.settle();
  }
  source.close();
  run.finish();
}

/// Each input goes to a run of its own, which starts from the savepoint of the one before, at another parallelism.
void run_with_restores(const Case& test, auto add_operator, Answer& answer) {
  flow::Job job;
  const flow::TestSource<Element> source;
  add_operator(test, read(job, test, source), answer);
  flow::test::MemoryFileSystem files;
  flow::TestOptions options{.files = &files};
  for (const Element& element : test.input) {
    options.options.parallelism = options.options.parallelism % parallelism + 1;
    flow::TestRun run(job, options);
    source.push(element);
    run.settle();
    options.options.from_savepoint = run.stop().savepoint;
    if (options.options.from_savepoint.empty()) throw flow::Error("the job stopped without a savepoint");
  }
  source.close();
  flow::TestRun(job, options).finish();
}

std::vector<std::string> valve_output(const Case& test) {
  flow::WatermarkValve valve(test.channels);
  std::vector<std::string> output;
  for (std::size_t step = 0; step < test.valve_input.size(); ++step) {
    const auto& [kind, channel, time] = test.valve_input[step];
    const bool was_idle = valve.idle();
    std::optional<flow::Timestamp> watermark;
    if (kind == "watermark") watermark = valve.advance(channel, time);
    if (kind == "idle") watermark = valve.set_idle(channel);
    if (kind == "active") valve.set_active(channel);
    if (watermark) output.push_back(fmt::format(R"(["watermark",{},{}])", step, watermark->millis()));
    if (valve.idle() != was_idle) output.push_back(fmt::format(R"(["{}",{}])", was_idle ? "active" : "idle", step));
  }
  return output;
}

using AddOperator = void (*)(const Case&, const Elements&, Answer&);

AddOperator operator_of(const Case& test) {
  if (test.kind == "window" || test.kind == "chain") return add_time_windows;
  if (test.kind == "count_window") return add_count_windows;
  if (test.kind == "inactivity") return add_inactivity;
  if (test.kind == "interval_join") return add_interval_join;
  if (test.kind == "window_join" || test.kind == "co_group") return add_window_join;
  throw flow::Error("unknown kind " + test.kind);
}

void print_answer(const Case& test) {
  Answer answer;
  if (test.kind == "valve") {
    fmt::print("{{\"name\":\"{}\",\"output\":[{}]}}\n", test.name, fmt::join(valve_output(test), ","));
    return;
  }
  const AddOperator add_operator = operator_of(test);
  if (std::getenv("FLOW_CASES_RESTORE") != nullptr) {
    run_with_restores(test, add_operator, answer);
  } else if (add_operator == add_interval_join || add_operator == add_window_join) {
    run_in_lockstep(test, add_operator, answer);
  } else {
    run_at_full_speed(test, add_operator, answer);
  }
  fmt::print("{{\"name\":\"{}\",\"output\":{},\"late\":{}}}\n", test.name, answer.output, answer.late);
}

}  // namespace
}  // namespace conformance

int main() {
  int exit_code = 0;
  for (std::string line; std::getline(std::cin, line);) {
    try {
      conformance::print_answer(conformance::parse_case(line));
    } catch (const std::exception& error) {
      std::cerr << error.what() << " in " << line << '\n';
      exit_code = 1;
    }
  }
  return exit_code;
}
