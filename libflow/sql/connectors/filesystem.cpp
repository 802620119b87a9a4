#include <algorithm>
#include <charconv>
#include <filesystem>

#include <fmt/core.h>

#include "libflow/connectors/file_source.hpp"
#include "libflow/formats/file_splits.hpp"
#include "libflow/sql/connectors/connector.hpp"
#include "libflow/sql/connectors/decoded_rows.hpp"
#include "libflow/sql/connectors/partitions.hpp"
#include "libflow/sql/connectors/row_sink.hpp"
#include "libflow/sql/connectors/table_options.hpp"
#include "libflow/types/layout.hpp"

namespace flow::sql {
namespace {

std::string path_of(const TableOptions& options) {
  std::string path = options.required("path");
  if (path.starts_with("file:")) path.erase(0, path.starts_with("file://") ? 7 : 5);
  if (path.empty() || path.contains("://")) options.refuse("path", "is not a file or a folder on this machine");
  return path;
}

std::string null_partition(const TableOptions& options) {
  return options.text("partition.default-name").value_or("__DEFAULT_PARTITION__");
}

/// What the files themselves hold.
Fields stored_fields(const TableDefinition& table) {
  Fields fields;
  std::size_t keys = 0;
  for (const TableColumn& column : table.columns) {
    const bool is_key = std::ranges::contains(table.partitioned_by, column.name);
    if (is_key && !column.metadata && !column.type.is_nested()) ++keys;
    if (!is_key && !column.metadata) fields.push_back({column.name, column.type});
  }
  if (keys != table.partitioned_by.size())
    throw Error("PARTITIONED BY takes each column once, and none that is computed, metadata or nested");
  if (fields.empty()) throw Error("the table " + table.name + " has no column for its files to hold");
  return fields;
}

Value metadata_of(const std::string& path, const std::string& key, FileSystem& files) {
  if (key == "file.path") return std::filesystem::absolute(path).lexically_normal().string();
  if (key == "file.name") return std::filesystem::path(path).filename().string();
  const FileInfo file = files.find(path).value_or(FileInfo());
  return key == "file.size" ? static_cast<Int>(file.size) : file.modified / nanos_per_milli;
}

Value partition_of(const std::string& path, const TableColumn& column, const std::string& null_name,
                   const TimeZone& zone) {
  const std::optional<std::string> text = partition_value(path, column.name);
  if (!text)
    throw Error(fmt::format("{} lies in no folder named {}=...\n  Move it into its partition, or out of the table.",
                            path, column.name));
  if (text == null_name) return {};
  const RowFormat strict = plain_json();
  FieldReader reader(column.type, strict, zone);
  Column value(column.type.storage());
  if (reader.read({*text, RawValue::Shape::quoted}, value)) return value.value(0);
  throw Error(fmt::format("{}: partition {}: {}", path, column.name, reader.fault().cause));
}

std::optional<FileSettings::Replay> replay_of(const TableOptions& options, const Fields& stored) {
  const std::optional<std::string> speed = options.text("source.replay.speed");
  if (!speed) return std::nullopt;
  FileSettings::Replay replay{0, options.text("source.replay.column").value_or("")};
  const auto read = std::from_chars(speed->data(), speed->data() + speed->size(), replay.speed);
  if (*read.ptr != '\0' || !(replay.speed > 0)) options.refuse("source.replay.speed", "is not a number above 0");
  const auto is_it = [&](const Field& field) {
    return replay.field.empty() ? field.type.is_timestamp() : field.name == replay.field;
  };
  if (std::ranges::count_if(stored, is_it) != 1)
    options.refuse("source.replay.speed", "needs 'source.replay.column' to name a column of times");
  replay.field = std::ranges::find_if(stored, is_it)->name;
  return replay;
}

std::shared_ptr<const AnySource> read_files(const TableDefinition& table, const std::vector<std::uint32_t>& wanted) {
  const TableOptions options(table);
  const auto mapping = std::make_shared<const RowMapping>(table, stored_fields(table), wanted);
  FileSettings settings{mapping->format.input, options.duration("source.monitor-interval"),
                        options.flag("source.follow"), replay_of(options, stored_fields(table))};
  if (settings.follow && stored_fields(table).size() < table.columns.size())
    options.refuse("source.follow", "allows no metadata or partition columns");
  settings.input.encoding = options.text("source.encoding").value_or("");
  settings.input.path = path_of(options);
  const auto supply = [null_name = null_partition(options)](const TableColumn& column, const Bytes& split,
                                                            const OperatorContext& context) {
    const std::string path = unpack<FileSplit>(split, "its state").path;
    return column.metadata ? metadata_of(path, *column.metadata, context.environment.files)
                           : partition_of(path, column, null_name, context.options.time_zone);
  };
  return decoded_rows(make_input(settings, mapping->schema), mapping, supply);
}

Node write_files(const TableDefinition& table, const TableWrite& write) {
  const TableOptions options(table);
  const Fields stored = stored_fields(table);
  FileOutput output{.folder = path_of(options), .replaces_table = write.overwrite};
  if (write.overwrite) output.if_exists = IfOutputExists::overwrite;
  const std::optional<Int> size = options.bytes("sink.rolling-policy.file-size");
  const std::optional<Duration> age = options.duration("sink.rolling-policy.rollover-interval");
  if (size || age) {
    output.roll_bytes = static_cast<std::uint64_t>(size.value_or(128 << 20));
    output.roll_after = age.value_or(std::chrono::minutes(30));
  }
  return file_sink({output, written_fields(table), RowFormat::of(table, stored), stored, table.partitioned_by,
                    null_partition(options)});
}

std::vector<std::string> options_of(const TableDefinition& table) {
  for (const auto& [key, value] : table.options) {
    if (key.starts_with("sink.partition-commit.") || key.starts_with("partition.time-extractor.")) {
      throw OptionError(key,
                        "committing partitions is not supported\n  Remove these options: each file appears when a "
                        "checkpoint commits it.");
    }
    if (key == "source.path.regex-pattern")
      throw OptionError(key, "'" + key + "' is not supported\n  Give 'path' a pattern such as logs/**/*.csv.");
  }
  std::vector<std::string> keys = RowFormat::options(table);
  keys.insert(keys.end(), {"path", "partition.default-name", "source.monitor-interval", "source.follow",
                           "source.replay.speed", "source.replay.column", "source.encoding", "sink.parallelism",
                           "sink.rolling-policy.file-size", "sink.rolling-policy.rollover-interval"});
  // These tune how Flink goes about it, and change no row.
  keys.insert(keys.end(), {"sink.rolling-policy.check-interval", "sink.rolling-policy.inactivity-interval",
                           "sink.shuffle-by-partition.enable", "auto-compaction", "compaction.file-size",
                           "source.report-statistics"});
  return keys;
}

}  // namespace

Connector filesystem_connector() {
  return {.name = "filesystem",
          .options = options_of,
          .metadata = {{"file.path", Type::string()},
                       {"file.name", Type::string()},
                       {"file.size", Type::bigint()},
                       {"file.modification-time", Type::timestamp_ltz()}},
          .source = read_files,
          .sink = write_files,
          .has_folders = true};
}

}  // namespace flow::sql
