// Runs a workload of ../README.md through flow's public API, and prints one line of JSON.

#include <algorithm>
#include <array>
#include <limits>
#include <sys/resource.h>

#include <fmt/core.h>

#include "tools/bench/flow/workloads.hpp"

namespace {

struct Workload {
  std::string_view name;
  std::uint64_t keys;
  std::uint64_t events;
  void (*build)(flow::Job&, const bench::Settings&, bench::Checksum&);
};

constexpr auto workloads = std::to_array<Workload>({
    {"tumbling", 10'000, 200'000'000, bench::tumbling},
    {"sliding", 1'000, 90'000'000, bench::sliding},
    {"sessions", 1'000'000, 4'000'000, bench::sessions},
    {"join", 1'000'000, 5'000'000, bench::join},
    {"keyed-state", 1'000'000, 30'000'000, bench::keyed_state},
    {"strings", 100'000, 30'000'000, bench::strings},
    {"csv", 10'000, 12'000'000, bench::csv},
    {"json", 10'000, 12'000'000, bench::json},
    {"early-firings", 100'000, 10'000'000, bench::early_firings},
    {"count-windows", 100'000, 10'000'000, bench::count_windows},
    {"running-sums", 100'000, 10'000'000, bench::running_sums},
    {"ttl", 10'000'000, 10'000'000, bench::ttl},
    {"interval-join", 1'000'000, 2'000'000, bench::interval_join},
    {"wide-rows", 100'000, 3'000'000, bench::wide_rows},
});

std::string workload_names() {
  std::string names;
  for (const Workload& workload : workloads) names += (names.empty() ? "" : ", ") + std::string(workload.name);
  return names;
}

void print_result(const std::string& workload, const flow::Summary& summary, const bench::Checksum& checksum) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  // Only orders count as events, and a join reads a payment for each.
  const std::uint64_t events = workload.ends_with("join") ? summary.read / 2 : summary.read;
  const double seconds = summary.elapsed.count();
  fmt::print(R"({{"workload":"{}","events":{},"seconds":{:.3f},"events_per_second":{:.0f},)"
             R"("rows":{},"checksum":"{:016x}","peak_rss_mb":{},"checkpoints":{},"written":{}}})"
             "\n",
             workload, events, seconds, static_cast<double>(events) / seconds, checksum.rows.load(),
             checksum.sum.load(), usage.ru_maxrss / 1024, std::max<std::uint64_t>(checksum.checkpoints, 1) - 1,
             summary.written);
}

}  // namespace

int main(int argc, char** argv) {
  constexpr auto workloads_own = std::numeric_limits<std::uint64_t>::max();
  std::string name;
  bench::Settings settings{.events = workloads_own, .keys = workloads_own};
  bench::Checksum checksum;
  const flow::CommandLine command{
      .about = "Runs a benchmark workload.",
      .arguments = {{"WORKLOAD", &name, workload_names()},
                    {"--events", &settings.events, "Events to generate, if not the workload's own number"},
                    {"--keys", &settings.keys, "Distinct keys, if not the workload's own number"},
                    {"--seed", &settings.seed, "Picks the events"},
                    {"--rate", &settings.rate, "Events in a second of event time"},
                    {"--hot", &settings.hot, "Percentage of the events that have one key"},
                    {"--late", &settings.late, "Percentage of the events that are 90 s late"},
                    {"--disorder", &settings.disorder,
                     "Further milliseconds of disorder, which the watermark allows for"},
                    {"--lateness", &settings.lateness, "For tumbling and sliding: milliseconds of allowed lateness"},
                    {"--prefix", &settings.prefix, "For strings: bytes before each key"},
                    {"--input", &settings.input, "For csv and json: the folder that `limit generate` filled"},
                    {"--output", &settings.output, "For csv and json: the folder for the results"}},
      .defaults = {.parallelism = 2, .fresh = true},
      .on_finished = [&](const flow::Summary& summary) { print_result(name, summary, checksum); }};

  return flow::main(argc, argv, command, [&](flow::Job& job) {
    const auto* workload = std::ranges::find(workloads, name, &Workload::name);
    if (workload == workloads.end()) throw flow::Error("the workload must be one of " + workload_names());
    if (settings.events == workloads_own) settings.events = workload->events;
    if (settings.keys == workloads_own) settings.keys = workload->keys;
    if (settings.rate == 0 || settings.keys == 0 || settings.keys >> 32 != 0) {
      throw flow::Error("--rate must be positive, and --keys from 1 to 4294967295");
    }
    workload->build(job, settings, checksum);
  });
}
