// A job for the cluster's tests, which misbehaves on request. It counts the numbers from 0 by their last digit, in
// windows of 100.

#include <csignal>
#include <cstdlib>
#include <iostream>

#include <flow/flow.hpp>

namespace {

using namespace std::chrono_literals;

struct Number {
  std::int64_t value = 0;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Number, (), (value, time))

constexpr std::int64_t fateful_value = 150;

void misbehave(const std::string& trouble) {
  if (trouble == "crash") {
    std::cerr << "about to crash\n";
    std::raise(SIGSEGV);
  }
  if (trouble == "throw") throw std::runtime_error("no such number");
  for (volatile bool spins = trouble == "spin"; spins;) {
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::string output;
  std::string trouble;
  std::uint64_t count = 0;
  double rate = 1e9;
  const flow::CommandLine command{.arguments = {{"--output", &output, "By default it prints"},
                                                {"--trouble", &trouble, "crash, throw, spin, freeze or collect"},
                                                {"--count", &count, "0 for no end"},
                                                {"--rate", &rate}}};
  std::vector<Number> collected;
  const int exit_code = flow::main(argc, argv, command, [&](flow::Job& job) {
    const auto make = [freezes = trouble == "freeze"](std::uint64_t index) {
      const auto value = static_cast<std::int64_t>(index);
      return Number{value, flow::Timestamp::from_millis(freezes ? std::min(value, fateful_value) : value)};
    };
    const auto check = [&trouble](const Number& number) {
      if (number.value == fateful_value) misbehave(trouble);
      return true;
    };
    const char* name = std::getenv("NAME_OF_CHECK");
    const auto numbers = job.read(flow::generate(count > 0 ? std::optional(count) : std::nullopt, make).rate(rate),
                                  flow::event_time(&Number::time).in_order())
                             .filter(check)
                             .name(name != nullptr ? name : "check");
    if (trouble == "collect") numbers.write(flow::collect(collected));
    const auto counts = numbers.key_by([](const Number& number) { return number.value % 10; })
                            .window(flow::tumbling(100ms))
                            .aggregate(flow::count());
    if (output.empty()) {
      counts.write(flow::print());
    } else {
      counts.write(flow::files(output));
    }
  });
  std::cerr << "after the job\n";
  return exit_code;
}
