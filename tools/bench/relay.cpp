// A job for cluster.py: it shuffles records of 1,000 bytes, or with --ticks prints a few hundred numbers a second.

#include <flow/flow.hpp>

int main(int argc, char** argv) {
  std::uint64_t records = 1;
  bool ticks = false;
  const flow::CommandLine command{.arguments = {{"--records", &records}, {"--ticks", &ticks}}};
  return flow::main(argc, argv, command, [&](flow::Job& job) {
    if (ticks) {
      const auto number = [](std::uint64_t index) { return index; };
      job.read(flow::generate(records, number).rate(500)).rebalance().map(number).write(flow::print());
    } else {
      const auto fill = [](std::uint64_t, std::string& text) { text.assign(1000, 'x'); };
      job.read(flow::generate<std::string>(records, fill)).rebalance().write(flow::discard());
    }
  });
}
