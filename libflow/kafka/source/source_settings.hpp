#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libflow/connectors/record_input.hpp"
#include "libflow/kafka/cluster.hpp"
#include "libflow/kafka/messages/message_fields.hpp"

namespace flow::kafka {

/// A place in every partition.
struct Offsets {
  enum class Kind : std::uint8_t { earliest, latest, time, given, group };

  Kind kind = Kind::earliest;
  Timestamp time = {};
  std::map<Partition, std::int64_t> given = {};
};

/// The oldest message that Kafka still has.
inline Offsets earliest() { return {}; }
/// As the job starts.
inline Offsets latest() { return {Offsets::Kind::latest}; }
/// The first message with that timestamp or a later one.
inline Offsets at_time(Timestamp time) { return {Offsets::Kind::time, time}; }
/// Other partitions are read whole.
inline Offsets at_offsets(std::map<Partition, std::int64_t> offsets) {
  return {Offsets::Kind::given, {}, std::move(offsets)};
}
/// Those of the source's group. A partition for which it has none is read whole.
inline Offsets group_offsets() { return {Offsets::Kind::group}; }

/// A regular expression that a topic's whole name must match.
struct Pattern {
  std::string expression;
};

struct SourceSettings {
  Brokers brokers;
  /// Unless there is a pattern.
  std::vector<std::string> topics = {};
  std::optional<Pattern> pattern = {};
  Offsets start = {};
  std::optional<Offsets> end = {};
  Duration discovery_interval = std::chrono::seconds(10);
  bool skip_lost = false;
  MessageFields fields = {};
  /// How values are written. Its path is not used.
  FileInput input = {.path = {}, .verbatim = true};
};

std::shared_ptr<const RecordInput> make_input(const SourceSettings& settings, const Schema& schema);

}  // namespace flow::kafka
