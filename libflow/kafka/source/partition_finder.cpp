#include "libflow/kafka/source/partition_finder.hpp"

#include <algorithm>
#include <re2/re2.h>

#include <fmt/format.h>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/kafka/sink/epoch.hpp"
#include "libflow/types/layout.hpp"

namespace flow::kafka {
namespace {

std::function<bool(const std::string&)> topic_filter(const SourceSettings& settings) {
  if (!settings.pattern) return [&](const std::string& topic) { return std::ranges::contains(settings.topics, topic); };
  const auto pattern = std::make_shared<const RE2>(settings.pattern->expression, RE2::Quiet);
  if (!pattern->ok())
    throw Error(
        fmt::format("the topic pattern {} is not a regular expression: {}", pattern->pattern(), pattern->error()));
  return [pattern](const std::string& topic) {
    return !topic.starts_with("__") && !topic.starts_with(progress_topic_prefix) && RE2::FullMatch(topic, *pattern);
  };
}

std::string some_of(const std::map<std::string, std::int32_t>& topics) {
  constexpr std::size_t most = 20;
  std::vector<std::string> names;
  for (const auto& [name, partitions] : topics) {
    if (!name.starts_with("__") && names.size() <= most) names.push_back(names.size() < most ? name : "...");
  }
  return names.empty() ? "It has none that this user may see." : fmt::format("It has: {}", fmt::join(names, ", "));
}

/// Where a partition starts for which the group has no offset. Empty if that is an error.
std::optional<std::int64_t> reset_of(const Brokers& brokers) {
  const auto property = brokers.properties.find("auto.offset.reset");
  if (property == brokers.properties.end()) return Consumer::earliest;
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, std::bind_front(formats::equal_ignoring_case, property->second));
  };
  if (is_one_of({"earliest", "smallest", "beginning"})) return Consumer::earliest;
  if (is_one_of({"latest", "largest", "end"})) return Consumer::latest;
  if (is_one_of({"none", "error"})) return std::nullopt;
  throw Error(fmt::format("auto.offset.reset is \"{}\", and not earliest, latest or none", property->second));
}

}  // namespace

bool reads_topic(const SourceSettings& settings, const std::string& topic) { return topic_filter(settings)(topic); }

PartitionFinder::PartitionFinder(const SourceSettings& settings, Cluster& cluster, const OperatorContext& context,
                                 const Bytes& memory)
    : settings_(settings), context_(context), address_(cluster.address()), consumer_(cluster.consumer(context)) {
  if (memory.empty()) return;
  known_ = unpack<Counts>(memory, "its state");
  std::erase_if(*known_, [wanted = topic_filter(settings)](const auto& topic) { return !wanted(topic.first); });
}

Bytes PartitionFinder::memory() const { return pack(known_.value()); }

std::vector<Bytes> PartitionFinder::look() {
  if (!known_) return at_start(context_, [this] { return first_look(); });
  try {
    return take_new(consumer_->topics(), earliest());
  } catch (const Outage&) {
    // The readers say so, and the next look finds whatever this one has missed.
    return {};
  }
}

std::vector<Bytes> PartitionFinder::first_look() {
  const Counts topics = consumer_->topics();
  for (const std::string& topic : settings_.topics) {
    if (!topics.contains(topic))
      throw Error(fmt::format("Kafka at {} has no topic {}\n  {}", address_, topic, some_of(topics)));
  }
  check_given(settings_.start, "start from", topics);
  for (const auto& [partition, offset] : settings_.start.given) {
    const std::int64_t end = consumer_->offsets_at({&partition, 1}, Consumer::latest).front();
    if (offset > end)
      throw Error(fmt::format("{} ends at offset {}, so it cannot be read from {}", to_string(partition), end, offset));
  }
  if (settings_.end) check_given(*settings_.end, "end at", topics);
  known_.emplace();
  std::vector<Bytes> splits = take_new(topics, settings_.start);
  if (splits.empty())
    context_.warn(fmt::format("no topic of Kafka at {} matches so far\n  {}", address_, some_of(topics)));
  return splits;
}

void PartitionFinder::check_given(const Offsets& offsets, std::string_view purpose, const Counts& topics) const {
  for (const auto& [partition, offset] : offsets.given) {
    const bool exists = topics.contains(partition.topic) && partition.number < topics.at(partition.topic);
    if (exists && reads_topic(settings_, partition.topic)) continue;
    throw Error(fmt::format("there is an offset to {} for {}, which is not a partition of this source", purpose,
                            to_string(partition)));
  }
}

std::vector<Bytes> PartitionFinder::take_new(const Counts& topics, const Offsets& start) {
  const auto wanted = topic_filter(settings_);
  Counts known = *known_;
  std::vector<Partition> partitions;
  for (const auto& [topic, count] : topics) {
    if (!wanted(topic)) continue;
    for (std::int32_t& number = known[topic]; number < count; ++number) partitions.push_back({topic, number});
  }
  if (partitions.empty()) return {};

  const auto starts =
      resolve(start, partitions, start.kind == Offsets::Kind::group ? reset_of(settings_.brokers) : Consumer::earliest);
  const auto ends = settings_.end ? resolve(*settings_.end, partitions, Consumer::latest) : std::vector<std::int64_t>();
  std::vector<Bytes> splits;
  splits.reserve(partitions.size());
  for (std::size_t index = 0; index < partitions.size(); ++index) {
    splits.push_back(pack(
        PartitionSplit{partitions[index], starts[index], ends.empty() ? std::nullopt : std::optional(ends[index])}));
  }
  known_ = std::move(known);
  return splits;
}

std::vector<std::int64_t> PartitionFinder::resolve(const Offsets& offsets, const std::vector<Partition>& partitions,
                                                   std::optional<std::int64_t> otherwise) {
  using Kind = Offsets::Kind;
  if (offsets.kind == Kind::earliest) otherwise = Consumer::earliest;
  if (offsets.kind == Kind::latest || offsets.kind == Kind::time) otherwise = Consumer::latest;
  // Asked first: a message that comes between the two questions must not lie before the answer.
  std::vector<std::int64_t> resolved = consumer_->offsets_at(partitions, otherwise.value_or(Consumer::earliest));

  std::vector<std::int64_t> stated;
  if (offsets.kind == Kind::time)
    stated = consumer_->offsets_at(partitions, std::max<std::int64_t>(0, offsets.time.millis()));
  if (offsets.kind == Kind::group) stated = consumer_->group_offsets(partitions);
  for (std::size_t index = 0; index < partitions.size(); ++index) {
    if (!stated.empty() && stated[index] >= 0) {
      resolved[index] = stated[index];
    } else if (!otherwise) {
      throw Error(fmt::format("the group has no offset for {}\n  Set auto.offset.reset to earliest or latest.",
                              to_string(partitions[index])));
    }
    if (const auto given = offsets.given.find(partitions[index]); given != offsets.given.end())
      resolved[index] = given->second;
  }
  return resolved;
}

}  // namespace flow::kafka
