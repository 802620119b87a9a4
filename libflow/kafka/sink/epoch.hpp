#pragma once

// Exactly-once output without resuming a transaction, which librdkafka cannot do.
//
// What a subtask gives between two checkpoints is an epoch, and the second checkpoint holds it. Once that is complete,
// one transaction writes the epoch and a marker that names it. Every producer first fences those before it and only
// then reads the marker, so no other can move the marker behind its back, and no epoch is written twice.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/kafka/cluster.hpp"

namespace flow::kafka {

/// With the output's name after it, the topic that holds the markers, under the transactional ids.
inline constexpr std::string_view progress_topic_prefix = "flow-progress-";

struct Epoch {
  std::string transactional_id;
  std::string topic;
  std::string progress_topic;
  CheckpointId checkpoint{};
  /// Tells it from the epoch that another run from the same savepoint has under that number.
  JobId run{};
  /// The checkpoint of the same writer's last epoch, or zero.
  CheckpointId previous{};
  /// From `EpochMessages`.
  std::vector<Bytes> blocks = {};
};
BOOST_DESCRIBE_STRUCT(Epoch, (), (transactional_id, topic, progress_topic, checkpoint, run, previous, blocks))

/// Gathers messages in compressed blocks, since a checkpoint is copied several times on its way to the disk.
class EpochMessages {
 public:
  void add(const MessageView& message);
  /// Before compression.
  std::size_t bytes() const { return closed_bytes_ + open_.size(); }
  std::vector<Bytes> take();

 private:
  void close_block();

  std::vector<Bytes> blocks_;
  std::size_t closed_bytes_ = 0;
  Bytes open_;
};

struct Marker {
  CheckpointId checkpoint{};
  JobId run{};
};

/// By transactional id.
using Markers = std::map<std::string, Marker>;
Markers read_markers(Cluster& cluster, const std::string& progress_topic, const OperatorContext& context);

/// The producer of one transactional id.
class EpochWriter {
 public:
  /// Fences the earlier producers.
  EpochWriter(Cluster& cluster, const std::string& transactional_id, const OperatorContext& context);

  /// Whether this epoch or a later one is there.
  bool has_written(const Epoch& epoch);
  /// Epochs must come in order.
  void write(const Epoch& epoch);

 private:
  const Marker& marker(const Epoch& epoch);

  Cluster& cluster_;
  const OperatorContext& context_;
  std::unique_ptr<Producer> producer_;
  std::optional<Marker> marker_;
};

/// Throws the `Error` for a topic that has output of this job which the restored checkpoint does not know of.
[[noreturn]] void refuse_later_output(const std::string& topic);

}  // namespace flow::kafka
