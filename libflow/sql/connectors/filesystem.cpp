#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "libflow/formats/file_changes.hpp"
#include "libflow/formats/file_reader.hpp"
#include "libflow/sql/connectors/connector.hpp"
#include "libflow/sql/connectors/partitions.hpp"
#include "libflow/sql/connectors/row_decoder.hpp"
#include "libflow/sql/connectors/row_sink.hpp"
#include "libflow/sql/connectors/table_options.hpp"

namespace flow::sql {
namespace {

std::string path_of(const TableOptions& options) {
  std::string path = options.required("path");
  if (path.starts_with("file:")) path.erase(0, path.starts_with("file://") ? 7 : 5);
  if (path.empty() || path.find("://") != std::string::npos)
    options.refuse("path", "is not a file or a folder on this machine");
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
    const bool is_key = std::ranges::count(table.partitioned_by, column.name) > 0;
    if (is_key && !column.metadata && !column.type.is_nested()) ++keys;
    if (!is_key && !column.metadata) fields.push_back({column.name, column.type});
  }
  if (keys != table.partitioned_by.size())
    throw Error("PARTITIONED BY takes each column once, and none that is computed, metadata or nested");
  if (fields.empty()) throw Error("the table " + table.name + " has no column for its files to hold");
  return fields;
}

class FileRows final : public AnySource {
 public:
  FileRows(const TableDefinition& table, const std::vector<std::uint32_t>& wanted)
      : mapping_(table, stored_fields(table), wanted), null_partition_(null_partition(TableOptions(table))) {
    mapping_.format.input.path = path_of(TableOptions(table));
  }

  SourceTraits traits() const override {
    return {.name = "read", .order = SplitOrder::in_turn, .blocking = true, .path = mapping_.format.input.path};
  }
  std::vector<Bytes> list_splits(const OperatorContext& context) const override {
    std::vector<Bytes> splits;
    for (const FileSplit& split :
         list_file_splits(context.environment.files, mapping_.format.input, mapping_.schema, context.options.time_zone))
      splits.push_back(pack(split));
    return splits;
  }
  std::string describe(const Bytes& split, std::uint64_t offset, const Environment& environment) const override {
    const std::string path = unpack<FileSplit>(split, "its state").path;
    return path + ":" + std::to_string(line_at(environment.files, path, offset));
  }

  std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<Reader>(*this, unpack<FileSplit>(split, "its state"), context);
  }

 private:
  class Reader final : public AnySplitReader {
   public:
    Reader(const FileRows& source, const FileSplit& split, const OperatorContext& context)
        : mapping_(source.mapping_),
          file_(context.environment.files, mapping_.format.input, split, mapping_.schema, context.options.time_zone),
          decoder_(mapping_, context.options.time_zone) {
      for (std::size_t index = 0; index < mapping_.sources.size(); ++index) {
        if (!mapping_.sources[index].field)
          decoder_.supply(index, source.value_for(mapping_.sources[index].column, split.path, context));
      }
    }

    ReadStatus serve(const ReadRequest& request) override {
      void* const record = decoder_.fill(rows_of(request.records));
      for (std::uint32_t left = request.wanted; left > 0 && !request.records.full(); --left) {
        switch (file_.next(record)) {
          case FileReader::Outcome::record: decoder_.commit(Origin(request.split, file_.record_offset())); break;
          case FileReader::Outcome::bad_record:
            if (!mapping_.format.ignores_errors) request.reject(file_.bad_record());
            break;
          case FileReader::Outcome::end: return ReadStatus::ended;
        }
      }
      return ReadStatus::more;
    }

    Bytes position() const override { return pack(file_.remainder()); }

   private:
    const RowMapping& mapping_;
    FileReader file_;
    RowDecoder decoder_;
  };

  /// Of a metadata or a partition column.
  Value value_for(const TableColumn& column, const std::string& path, const OperatorContext& context) const {
    if (column.metadata == "file.path") return std::filesystem::absolute(path).lexically_normal().string();
    if (column.metadata == "file.name") return std::filesystem::path(path).filename().string();
    if (column.metadata) return static_cast<Int>(context.environment.files.find(path).value_or(FileInfo()).size);

    const std::optional<std::string> text = partition_value(path, column.name);
    if (!text)
      throw Error(fmt::format("{} lies in no folder named {}=...\n  Move it into its partition, or out of the table.",
                              path, column.name));
    if (text == null_partition_) return {};
    const RowFormat strict = plain_json();
    FieldReader reader(column.type, strict, context.options.time_zone);
    Column value(column.type.storage());
    if (!reader.read({*text, RawValue::Shape::quoted}, value))
      throw Error(fmt::format("{}: partition {}: {}", path, column.name, reader.fault().cause));
    return value.value(0);
  }

  RowMapping mapping_;
  std::string null_partition_;
};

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
  std::vector<std::string> keys = RowFormat::options(table);
  keys.insert(keys.end(), {"path", "partition.default-name", "sink.parallelism", "sink.rolling-policy.file-size",
                           "sink.rolling-policy.rollover-interval"});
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
          .metadata = {{"file.path", Type::string()}, {"file.name", Type::string()}, {"file.size", Type::bigint()}},
          .source = [](const TableDefinition& table, const std::vector<std::uint32_t>& wanted)
              -> std::shared_ptr<const AnySource> { return std::make_shared<FileRows>(table, wanted); },
          .sink = write_files,
          .has_folders = true};
}

}  // namespace flow::sql
