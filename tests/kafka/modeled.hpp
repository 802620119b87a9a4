#pragma once

#include <flow/kafka.hpp>

#include "libflow/kafka/model/model_cluster.hpp"
#include "tests/libflow/checkpoint/failing_disk.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {

/// A machine beside a model of Kafka, whose topic `in` has two partitions.
struct KafkaMachine : Machine {
  KafkaMachine() { model->set_partitions("in", 2); }

  void put(std::int32_t partition, std::string_view value, std::int64_t seconds = 1) const {
    model->append({"in", partition}, {.value = value, .time = Timestamp::from_seconds(seconds)});
  }

  std::shared_ptr<kafka::ModelCluster> model = std::make_shared<kafka::ModelCluster>();

  // For the test's own producers.
  Options no_options;
  OperatorContext outsider{
      .task = {}, .name = {}, .options = no_options, .environment = real_environment(), .warn = {}, .wake = {}};
};

}  // namespace flow::test
