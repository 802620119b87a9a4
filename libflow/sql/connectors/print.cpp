// The connectors `print` and `blackhole`.

#include "libflow/sql/connectors/connector.hpp"
#include "libflow/sql/connectors/printing_writer.hpp"
#include "libflow/sql/connectors/table_options.hpp"
#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {
namespace {

/// `+I[1, text, null]`, with each value as Java prints it.
class ChangePrinter final : public PrintingWriter {
 public:
  ChangePrinter(const OperatorContext& context, Fields fields, std::string prefix)
      : PrintingWriter(context), fields_(std::move(fields)), prefix_(std::move(prefix)) {}

 private:
  void append(const RowBatch& rows, std::uint32_t row) override {
    lines_.append(prefix_).append(spelling_of(rows.change(row))) += '[';
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      if (index > 0) lines_ += ", ";
      append_value(rows.column(index).view(row), fields_[index].type);
    }
    lines_ += "]\n";
  }

  void append_value(const ValueView& value, const Type& type) {
    if (is_null(value)) {
      lines_ += "null";
    } else if (type.is_nested()) {
      append_nested(std::get<Text>(value), type);
    } else {
      values_.append_plain(value, type, lines_);
      if (type.is_timestamp() || type.id == TypeId::time) fit_time_to_java(type.id == TypeId::timestamp_ltz);
    }
  }

  void append_nested(Text value, const Type& type) {
    const bool is_map = type.id == TypeId::map;
    lines_.append(type.id == TypeId::row ? "+I" : "") += is_map ? '{' : '[';
    RowReader parts(value);
    for (std::size_t index = 0; !parts.at_end(); ++index) {
      if (index > 0) lines_ += is_map && index % 2 == 1 ? "=" : ", ";
      const Type& part = type.part(index % type.fields.size());
      append_value(parts.read_view(part.storage()), part);
    }
    lines_ += is_map ? '}' : ']';
  }

  /// A fraction has three, six or nine digits, and only an instant shows zero seconds.
  void fit_time_to_java(bool is_instant) {
    if (is_instant) lines_.pop_back();
    const std::size_t last = lines_.find_last_of(":.");
    if (lines_[last] == '.') {
      lines_.append((3 - (lines_.size() - last - 1) % 3) % 3, '0');
    } else if (!is_instant && lines_.ends_with(":00")) {
      lines_.resize(last);
    }
    if (is_instant) lines_ += 'Z';
  }

  Fields fields_;
  std::string prefix_;
  JsonPrinter values_{{.iso_timestamps = true}};
};

class Discarder final : public RowWriter {
 public:
  void write(const RowBatch&, std::uint32_t) override {}
};

Node print_changes(const TableDefinition& table, const TableWrite&) {
  const TableOptions options(table);
  if (options.flag("standard-error")) options.refuse("standard-error", "is not supported: rows go to standard output");
  const std::optional<std::string> identifier = options.text("print-identifier");
  const Fields fields = written_fields(table);
  return row_sink(fields, PrintingWriter::traits(),
                  [fields, prefix = identifier ? *identifier + "> " : ""](const OperatorContext& context) {
                    return std::make_unique<ChangePrinter>(context, fields, prefix);
                  });
}

Node discard_rows(const TableDefinition& table, const TableWrite&) {
  return row_sink(written_fields(table), {.name = "discard", .blocking = false},
                  [](const OperatorContext&) { return std::make_unique<Discarder>(); });
}

}  // namespace

Connector print_connector() {
  return {.name = "print",
          .options = [](const TableDefinition&) -> std::vector<std::string> {
            return {"print-identifier", "standard-error", "sink.parallelism"};
          },
          .sink = print_changes,
          .takes_updates = true};
}

Connector blackhole_connector() {
  return {.name = "blackhole",
          .options = [](const TableDefinition&) { return std::vector<std::string>(); },
          .sink = discard_rows,
          .takes_updates = true};
}

}  // namespace flow::sql
