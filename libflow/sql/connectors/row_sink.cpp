#include "libflow/sql/connectors/row_sink.hpp"

#include <map>

#include "libflow/operators/sink_operator.hpp"
#include "libflow/sql/connectors/line_encoder.hpp"
#include "libflow/sql/connectors/partitions.hpp"

namespace flow::sql {
namespace {

class RowSinkOperator final : public SinkOperatorBase {
 public:
  RowSinkOperator(const OperatorSetup& setup, const OpenRowWriter& open, OutputLife life)
      : SinkOperatorBase(setup, open(setup.context), life) {}

  Progress process(Input& input) override {
    const RowBatch& rows = rows_of(input.batch);
    auto& writer = static_cast<RowWriter&>(*writer_);
    if (writer.crowded()) return account(input, 0);
    std::uint32_t row = input.position;
    try {
      for (; row < input.limit; ++row) writer.write(rows, row);
    } catch (...) {
      throw current_error(rows.origin(row));
    }
    return account(input, input.limit - input.position);
  }
};

class FileRowWriter final : public RowWriter {
 public:
  FileRowWriter(const RowFiles& files, const OperatorContext& context)
      : parts_(files.output, schema_of<std::string>(), context),
        encoder_(files.fields, files.format, &files.stored),
        partitions_(files.fields, files.partitioned_by, files.null_partition),
        shows_change_(files.shows_change) {}

  void write(const RowBatch& rows, std::uint32_t row) override {
    line_.clear();
    encoder_.append(rows, row, line_, shows_change_);
    parts_.write_lines(line_, partitions_.of(rows, row));
  }

  Bytes prepare(const CheckpointOrder& checkpoint) override { return parts_.prepare(checkpoint); }
  void recover(std::span<const Bytes> prepared) override { parts_.recover(prepared); }
  void commit(const Bytes& prepared) override { parts_.commit(prepared); }

 private:
  PartWriter parts_;
  LineEncoder encoder_;
  PartitionNamer partitions_;
  bool shows_change_;
  std::string line_;
};

Node sink_without_stand_in(const SinkTraits& traits, OpenRowWriter open) {
  return {.kind = traits.name,
          .make_operator = operator_factory<RowSinkOperator>(std::move(open), traits.life),
          .sink = traits,
          .single = traits.single};
}

/// The rows that are left by lines that start with `{"op":"+I",` and the like. How a table came about depends on
/// timing.
std::vector<std::string> final_table(const std::vector<std::string>& changes) {
  constexpr Text before_sign = R"({"op":")";
  std::map<std::string, Int> counts;
  for (const Text change : changes) {
    const Text members = change.substr(before_sign.size() + 3);
    counts['{' + std::string(members.substr(members.starts_with(',') ? 1 : 0))] +=
        change[before_sign.size()] == '+' ? 1 : -1;
  }
  std::vector<std::string> rows;
  for (const auto& [row, count] : counts) {
    rows.insert(rows.end(), static_cast<std::size_t>(std::abs(count)),
                count < 0 ? "retracted but never added: " + row : row);
  }
  return rows;
}

}  // namespace

Node row_sink(const Fields& fields, const SinkTraits& traits, OpenRowWriter open) {
  Node node = sink_without_stand_in(traits, std::move(open));
  node.stand_in = [fields](const std::string& folder) {
    Node files = file_sink({.output = {folder}, .fields = fields, .format = plain_json(), .shows_change = true});
    files.committed_rows = [lines = lines_in(folder)](FileSystem& disk) { return final_table(lines(disk)); };
    return files;
  };
  return node;
}

Node file_sink(RowFiles files) {
  files.output.format = *files.format.input.format;
  files.output.header = false;
  Node node = sink_without_stand_in(file_sink_traits(files.output), [files](const OperatorContext& context) {
    return std::make_unique<FileRowWriter>(files, context);
  });
  node.stand_in = [files](const std::string& folder) {
    RowFiles elsewhere = files;
    elsewhere.output.folder = folder;
    return file_sink(std::move(elsewhere));
  };
  return node;
}

RowFormat plain_json() {
  return {.input = {.path = {}, .format = Format::json_lines}, .spelling = {.null_key = "null"}};
}

Port late_rows_port(Fields fields) {
  const auto keep = [fields = std::move(fields)](Plan& plan, VertexId from, std::uint32_t port,
                                                 const std::string& folder) {
    Node node = file_sink({{.folder = folder, .in_state_folder = true}, fields, plain_json()});
    node.kind = *plan[from].name + "-late";
    node.inputs = {{from, port}};
    plan.add(std::move(node));
  };
  return {.make_batch = make_row_batch, .role = OutputRole::late, .keep = keep};
}

}  // namespace flow::sql
