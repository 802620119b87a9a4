// Runs librdkafka's mock cluster on loopback ports, and prints its address. It then obeys lines until its input ends,
// and answers each: `topic NAME PARTITIONS`, `down`, `up`.

#include <iostream>
#include <librdkafka/rdkafka.h>
#include <string>
// It needs the other first.
#include <librdkafka/rdkafka_mock.h>

int main() {
  constexpr int brokers = 2;
  rd_kafka_conf_t* settings = rd_kafka_conf_new();
  rd_kafka_conf_set_log_cb(settings, nullptr);
  rd_kafka_t* owner = rd_kafka_new(RD_KAFKA_PRODUCER, settings, nullptr, 0);
  rd_kafka_mock_cluster_t* cluster = rd_kafka_mock_cluster_new(owner, brokers);
  std::cout << std::unitbuf << rd_kafka_mock_cluster_bootstraps(cluster) << '\n';

  for (std::string command; std::cin >> command; std::cout << "done\n") {
    if (command == "topic") {
      std::string name;
      int partitions = 0;
      std::cin >> name >> partitions;
      rd_kafka_mock_topic_create(cluster, name.c_str(), partitions, 1);
      continue;
    }
    for (int broker = 1; broker <= brokers; ++broker) {
      (command == "down" ? rd_kafka_mock_broker_set_down : rd_kafka_mock_broker_set_up)(cluster, broker);
    }
  }
  rd_kafka_mock_cluster_destroy(cluster);
  rd_kafka_destroy(owner);
}
