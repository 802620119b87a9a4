// The jobs of brokers_test.py.

#include <iostream>
#include <thread>

#include <flow/flow.hpp>
#include <flow/kafka.hpp>

using namespace std::chrono_literals;
namespace kafka = flow::kafka;

namespace {

struct Arguments {
  std::string task;
  std::string brokers;
  std::string input;
  std::string output;
  std::string group;
  std::string property;
  bool live = false;
  bool at_least_once = false;
};

using Message = kafka::Message<std::string>;

kafka::Brokers brokers_for(const Arguments& arguments) {
  const std::size_t equals = arguments.property.find('=');
  if (equals == std::string::npos) return arguments.brokers;
  return kafka::Brokers(arguments.brokers)
      .with(arguments.property.substr(0, equals), arguments.property.substr(equals + 1));
}

kafka::TopicSource<Message> source_for(const Arguments& arguments) {
  auto source =
      arguments.input.ends_with('*')
          ? kafka::source<std::string>(brokers_for(arguments), kafka::Pattern{arguments.input}).discover_every(100ms)
          : kafka::source<std::string>(brokers_for(arguments), arguments.input);
  if (!arguments.group.empty()) source = source.group(arguments.group).from(kafka::group_offsets());
  return (arguments.live ? source : source.until(kafka::latest())).messages();
}

/// Each value starts with its time in seconds. The sink stalls at its first row, for longer than the idle timeout.
void count_behind_a_stall(flow::Job& job, const Arguments& arguments) {
  const auto time_of = [](const Message& message) { return flow::Timestamp::from_seconds(std::stoll(message.value)); };
  const auto counts = job.read(source_for(arguments), flow::event_time(time_of).in_order().idle_after(300ms))
                          .key_by(&Message::topic)
                          .window(flow::tumbling(10s))
                          .aggregate(flow::count());
  counts.write(flow::callback([stalled = false](const auto& count) mutable {
    if (!std::exchange(stalled, true)) std::this_thread::sleep_for(1500ms);
    std::cout << count.value << '\n';
  }));
}

}  // namespace

int main(int argc, char** argv) {
  Arguments given;
  const flow::CommandLine command{.arguments = {{"TASK", &given.task, "to-files, to-topic or count"},
                                                {"BROKERS", &given.brokers},
                                                {"INPUT", &given.input, "A topic, or a pattern that ends in *"},
                                                {"OUTPUT", &given.output},
                                                {"--group", &given.group},
                                                {"--property", &given.property, "NAME=VALUE"},
                                                {"--live", &given.live},
                                                {"--at-least-once", &given.at_least_once}}};
  return flow::main(argc, argv, command, [&](flow::Job& job) {
    if (given.task == "count") return count_behind_a_stall(job, given);
    const auto messages = job.read(source_for(given));
    if (given.task == "to-files") return void(messages.write(flow::files(given.output)));
    const auto sink = kafka::sink(brokers_for(given), given.output).key("key").value("value");
    messages.write(given.at_least_once ? sink.at_least_once() : sink);
  });
}
