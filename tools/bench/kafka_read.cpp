// Times a bare librdkafka consumer, and then a job that reads and parses the same topic.
// usage: kafka-bench [BROKERS]    Without brokers, it runs librdkafka's mock cluster.

#include <algorithm>
#include <array>
#include <chrono>
#include <librdkafka/rdkafka.h>
#include <map>
#include <string>
#include <unistd.h>

#include <flow/flow.hpp>
#include <flow/kafka.hpp>
#include <fmt/core.h>
// It needs the other first.
#include <librdkafka/rdkafka_mock.h>

namespace {

// The mock keeps 5 MiB of each partition.
constexpr int partitions = 48;
constexpr std::int64_t messages = std::int64_t{partitions} * 45'000;
constexpr int runs = 5;

struct Event {
  std::int64_t user = 0;
  std::string page;
  flow::Decimal amount;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Event, (), (user, page, amount, time))

using Client = std::unique_ptr<rd_kafka_t, decltype(&rd_kafka_destroy)>;

Client client(rd_kafka_type_t type, const std::map<std::string, std::string>& properties) {
  rd_kafka_conf_t* settings = rd_kafka_conf_new();
  rd_kafka_conf_set_log_cb(settings, nullptr);
  for (const auto& [name, value] : properties) rd_kafka_conf_set(settings, name.c_str(), value.c_str(), nullptr, 0);
  return {rd_kafka_new(type, settings, nullptr, 0), rd_kafka_destroy};
}

void fill(const std::string& brokers, const std::string& topic) {
  flow::Job job;
  const auto event = [](std::uint64_t index) {
    const auto number = static_cast<std::int64_t>(index);
    return Event{number * 7919 % 1'000'003, "/item/" + std::to_string(number % 977),
                 flow::Decimal::from_parts(number % 10'000, 2),
                 flow::Timestamp::from_millis(1'700'000'000'000 + number)};
  };
  job.read(flow::generate(messages, event))
      .write(
          flow::kafka::sink(flow::kafka::Brokers(brokers).with("linger.ms", "500"), topic).key("user").at_least_once());
  flow::run(job, {.parallelism = 1});
}

/// It only counts the messages, and is tuned never to stall on a full queue.
std::int64_t read_bare(const std::string& brokers, const std::string& topic) {
  const Client consumer = client(RD_KAFKA_CONSUMER, {{"bootstrap.servers", brokers},
                                                     {"enable.auto.commit", "false"},
                                                     {"fetch.wait.max.ms", "50"},
                                                     {"queued.min.messages", "10000000"},
                                                     {"queued.max.messages.kbytes", "2000000"}});
  rd_kafka_topic_t* handle = rd_kafka_topic_new(consumer.get(), topic.c_str(), nullptr);
  const rd_kafka_metadata_t* metadata = nullptr;
  if (rd_kafka_metadata(consumer.get(), 0, handle, &metadata, 5000) != RD_KAFKA_RESP_ERR_NO_ERROR) return 0;
  const int count = metadata->topics->partition_cnt;
  rd_kafka_metadata_destroy(metadata);
  rd_kafka_queue_t* queue = rd_kafka_queue_new(consumer.get());
  for (int partition = 0; partition < count; ++partition) rd_kafka_consume_start_queue(handle, partition, 0, queue);

  std::int64_t read = 0;
  std::array<rd_kafka_message_t*, 250> batch{};
  for (ssize_t taken = 1; read < messages && taken > 0; read += taken) {
    taken = rd_kafka_consume_batch_queue(queue, 5000, batch.data(), batch.size());
    std::for_each_n(batch.begin(), taken, rd_kafka_message_destroy);
  }
  for (int partition = 0; partition < count; ++partition) rd_kafka_consume_stop(handle, partition);
  rd_kafka_queue_destroy(queue);
  rd_kafka_topic_destroy(handle);
  return read;
}

std::int64_t read_with_flow(const std::string& brokers, const std::string& topic, std::uint32_t parallelism) {
  flow::Job job;
  job.read(flow::kafka::source<Event>(brokers, topic).until(flow::kafka::latest())).write(flow::discard());
  return static_cast<std::int64_t>(flow::run(job, {.parallelism = parallelism}).read);
}

void report(std::string_view name, const std::function<std::int64_t()>& read) {
  std::vector<double> rates;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    if (read() != messages) throw flow::Error("some messages were not read");
    rates.push_back(messages /
                    std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(rates);
  fmt::print("{:<16} {:.2f} million messages a second ({:.2f} to {:.2f})\n", name, rates[runs / 2], rates.front(),
             rates.back());
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string topic = fmt::format("flow-bench-{}", ::getpid());
  const Client mock_owner = client(RD_KAFKA_PRODUCER, {{"test.mock.num.brokers", "1"}});
  rd_kafka_mock_cluster_t* mock = rd_kafka_handle_mock_cluster(mock_owner.get());
  rd_kafka_mock_topic_create(mock, topic.c_str(), partitions, 1);
  const std::string brokers = argc > 1 ? argv[1] : rd_kafka_mock_cluster_bootstraps(mock);

  fill(brokers, topic);
  report("bare librdkafka", [&] { return read_bare(brokers, topic); });
  report("flow -p 1", [&] { return read_with_flow(brokers, topic, 1); });
  report("flow -p 2", [&] { return read_with_flow(brokers, topic, 2); });
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
