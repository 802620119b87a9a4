// A query's rows on standard output.

#include <algorithm>

#include "libflow/formats/csv/csv_encoder.hpp"
#include "libflow/sql/connectors/line_encoder.hpp"
#include "libflow/sql/connectors/printing_writer.hpp"
#include "libflow/sql/connectors/text_table.hpp"
#include "libflow/sql/data/base64.hpp"

namespace flow::sql {
namespace {

/// A column named `op` would hide the change from whoever parses the result.
Fields apart_from_change(Fields fields) {
  const auto clash = std::ranges::find(fields, "op", &Field::name);
  std::string name = "op0";
  while (std::ranges::contains(fields, name, &Field::name)) name += '0';
  if (clash != fields.end()) clash->name = name;
  return fields;
}

/// An updating result starts with the column `op`.
class ResultPrinter {
 public:
  ResultPrinter(Fields fields, bool updating, ResultFormat format, TimeZone zone)
      : fields_(std::move(fields)),
        updating_(updating),
        format_(format),
        json_(fields_, plain_json()),
        shown_(std::move(zone)) {
    std::vector<bool> right(updating ? 1 : 0);
    if (updating) names_.emplace_back("op");
    for (const Field& field : fields_) {
      names_.push_back(field.name);
      right.push_back(field.type.is_number());
    }
    if (format == ResultFormat::table) table_.emplace(names_, std::move(right));
  }

  void append(const RowBatch& rows, std::uint32_t row, std::string& out) {
    switch (format_) {
      case ResultFormat::json: return json_.append(rows, row, out, updating_);
      case ResultFormat::csv: return append_csv(rows, row, out);
      case ResultFormat::table: add_to_table(rows, row);
    }
    if (table_->waiting() >= rows_measured) flush(out);
  }

  void flush(std::string& out) {
    if (table_) table_->draw(out);
  }

  void close(std::string& out) {
    if (table_) table_->close(out);
    if (format_ == ResultFormat::csv) append_csv_header(out);
  }

 private:
  static constexpr std::size_t rows_measured = 1000;

  void add_to_table(const RowBatch& rows, std::uint32_t row) {
    TextTable::Row cells;
    if (updating_) cells.emplace_back(spelling_of(rows.change(row)));
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      const ValueView value = rows.column(index).view(row);
      std::string& cell = cells.emplace_back();
      if (is_null(value)) {
        cell = "<NULL>";
      } else if (fields_[index].type.id == TypeId::binary) {
        cell = to_base64(std::get<Text>(value));
      } else {
        shown_.append(value, fields_[index].type, cell);
      }
    }
    table_->add(std::move(cells));
  }

  /// Only the first call does anything.
  void append_csv_header(std::string& out) {
    if (names_.empty()) return;
    for (const std::string& name : std::exchange(names_, {})) formats::append_guarded_cell(name, out), out += ',';
    out.back() = '\n';
  }

  void append_csv(const RowBatch& rows, std::uint32_t row, std::string& out) {
    append_csv_header(out);
    if (updating_) out.append(spelling_of(rows.change(row))) += ',';
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      const ValueView value = rows.column(index).view(row);
      if (!is_null(value)) append_csv_cell(value, fields_[index].type, out);
      out += index + 1 < fields_.size() ? ',' : '\n';
    }
  }

  void append_csv_cell(const ValueView& value, const Type& type, std::string& out) {
    if (type.id == TypeId::string) return formats::append_guarded_cell(std::get<Text>(value), out);
    if (!type.is_nested()) return stored_.append_plain(value, type, out);
    std::string json;
    stored_.append(value, type, json);
    formats::append_guarded_cell(json, out);
  }

  Fields fields_;
  bool updating_;
  ResultFormat format_;
  std::vector<std::string> names_;
  LineEncoder json_;
  JsonPrinter stored_{plain_json().spelling};
  ValuePrinter shown_;
  std::optional<TextTable> table_;
};

class ResultWriter final : public PrintingWriter {
 public:
  ResultWriter(const OperatorContext& context, Fields fields, bool updating, ResultFormat format, bool is_live)
      : PrintingWriter(context),
        printer_(std::move(fields), updating, format, context.options.time_zone),
        clock_(context.environment.clock),
        measures_until_(is_live ? Timestamp::min() : clock_.now() + std::chrono::seconds(1)) {}

  void flush() override {
    if (clock_.now() >= measures_until_) printer_.flush(lines_);
    PrintingWriter::flush();
  }

  Bytes prepare(const CheckpointOrder& checkpoint) override {
    measures_until_ = Timestamp::min();
    return PrintingWriter::prepare(checkpoint);
  }

 private:
  void append(const RowBatch& rows, std::uint32_t row) override { printer_.append(rows, row, lines_); }
  void close() override { printer_.close(lines_); }

  ResultPrinter printer_;
  const Clock& clock_;
  /// A table waits for more rows until then, so that a short result's columns fit all of it, however it was batched.
  Timestamp measures_until_;
};

}  // namespace

Node result_sink(const Fields& fields, bool updating, ResultFormat format, bool is_live) {
  return row_sink(fields, PrintingWriter::traits(), [=](const OperatorContext& context) {
    return std::make_unique<ResultWriter>(context, updating ? apart_from_change(fields) : fields, updating, format,
                                          is_live);
  });
}

std::string format_result(const std::vector<std::string>& names,
                          const std::vector<std::vector<std::optional<std::string>>>& rows, ResultFormat format) {
  Fields fields;
  for (const std::string& name : names) fields.push_back({name, Type::string()});
  ResultPrinter printer(fields, false, format, {});
  RowBatch batch;
  batch.shape(types_of(fields));
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t index = 0; index < row.size(); ++index)
      batch.column(index).push_view(row[index] ? Text(*row[index]) : ValueView());
    batch.commit(Timestamp::min());
    printer.append(batch, batch.size() - 1, text);
  }
  printer.close(text);
  return text;
}

}  // namespace flow::sql
