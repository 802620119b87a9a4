#include "libflow/sql/connectors/kafka/scan_options.hpp"

#include <re2/re2.h>

#include <fmt/core.h>

#include "libflow/sql/connectors/kafka/message_table.hpp"
#include "libflow/sql/connectors/table_options.hpp"

namespace flow::sql {
namespace {

kafka::Offsets specific_offsets(const TableOptions& options, const std::string& key,
                                const std::vector<std::string>& topics) {
  kafka::Offsets offsets = kafka::at_offsets({});
  for (const std::string& item : items_of(options.required(key))) {
    if (topics.size() != 1) options.refuse(key, "needs exactly one 'topic'");
    kafka::Partition partition{topics.front()};
    std::int64_t offset = 0;
    if (!RE2::FullMatch(item, R"(partition:\s*(\d+)\s*,\s*offset:\s*(\d+))", &partition.number, &offset)) {
      options.refuse(key, "is not like 'partition:0,offset:42;partition:1,offset:300'");
    }
    offsets.given[partition] = offset;
  }
  return offsets;
}

/// `prefix` is that of the start's options, or the end's.
kafka::Offsets offsets_for(const std::string& mode, const std::string& prefix, const TableOptions& options,
                           const kafka::SourceSettings& scan) {
  if (mode == "earliest-offset") return kafka::earliest();
  if (mode == "latest-offset") return kafka::latest();
  if (mode == "specific-offsets") return specific_offsets(options, prefix + mode, scan.topics);
  if (mode == "timestamp") {
    options.required(prefix + "timestamp-millis");
    return kafka::at_time(Timestamp::from_millis(*options.number(prefix + "timestamp-millis", 0)));
  }
  if (scan.brokers.properties.contains("group.id")) return kafka::group_offsets();
  if (options.text(prefix + "mode")) options.refuse(prefix + "mode", "needs 'properties.group.id'");
  const auto reset = scan.brokers.properties.find("auto.offset.reset");
  if (reset != scan.brokers.properties.end() && reset->second != "earliest") {
    throw Error(
        "auto.offset.reset has no effect without 'properties.group.id'\n  Say where to start with "
        "'scan.startup.mode'.");
  }
  return kafka::earliest();
}

void refuse_unused(const std::string& mode, const std::string& prefix, const TableOptions& options) {
  for (const auto& [key, its_mode] :
       {std::pair<Text, Text>{"timestamp-millis", "timestamp"}, {"specific-offsets", "specific-offsets"}}) {
    const std::string option = prefix + std::string(key);
    if (mode != its_mode && options.text(option))
      options.refuse(option, fmt::format("needs '{}mode' = '{}'", prefix, its_mode));
  }
}

}  // namespace

kafka::SourceSettings scan_of(const TableDefinition& table) {
  const TableOptions options(table);
  kafka::SourceSettings scan{brokers_of(table)};
  if (const auto pattern = options.text("topic-pattern")) {
    if (options.text("topic")) options.refuse("topic-pattern", "contradicts 'topic'");
    scan.pattern = kafka::Pattern{*pattern};
  } else {
    scan.topics = items_of(options.required("topic"));
  }

  const std::string start = options.choice(
      "scan.startup.mode", {"group-offsets", "earliest-offset", "latest-offset", "timestamp", "specific-offsets"});
  refuse_unused(start, "scan.startup.", options);
  scan.start = offsets_for(start, "scan.startup.", options, scan);
  const std::string end = options.choice(
      "scan.bounded.mode", {"unbounded", "group-offsets", "latest-offset", "timestamp", "specific-offsets"});
  refuse_unused(end, "scan.bounded.", options);
  if (end != "unbounded") scan.end = offsets_for(end, "scan.bounded.", options, scan);

  scan.discovery_interval =
      options.duration("scan.topic-partition-discovery.interval").value_or(scan.discovery_interval);
  if (scan.discovery_interval == Duration(0)) scan.discovery_interval = Duration::max();
  scan.skip_lost = options.flag("scan.skip-lost");
  return scan;
}

}  // namespace flow::sql
