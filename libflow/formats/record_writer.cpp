#include "libflow/formats/record_writer.hpp"

#include "libflow/error.hpp"
#include "libflow/formats/csv/csv_encoder.hpp"
#include "libflow/formats/json/json_encoder.hpp"

namespace flow {

struct RecordWriter::Encoder {
  Format format;
  const Schema* schema;
  formats::CsvEncoder csv;
  formats::JsonEncoder json;
};

RecordWriter::RecordWriter(Format format, const Schema& schema, const TimeZone& zone, bool verbatim)
    : encoder_(std::make_unique<Encoder>(format, &schema, formats::CsvEncoder(schema, zone, verbatim),
                                         formats::JsonEncoder(zone))) {
  if (format == Format::text && schema.kind != Schema::Kind::text) {
    throw Error(
        "only a std::string can be written as .text()\n  Map each record to one, or use .csv() or .json_lines().");
  }
}

RecordWriter::RecordWriter(RecordWriter&&) noexcept = default;
RecordWriter& RecordWriter::operator=(RecordWriter&&) noexcept = default;
RecordWriter::~RecordWriter() = default;

void RecordWriter::append_header(std::string& out) const {
  if (encoder_->format != Format::csv) return;
  encoder_->csv.append_header(out);
  out += '\n';
}

void RecordWriter::append(const void* record, std::string& out) {
  switch (encoder_->format) {
    case Format::csv: encoder_->csv.append(record, out); break;
    case Format::json_lines: encoder_->json.append(*encoder_->schema, record, out); break;
    case Format::text: out += *static_cast<const std::string*>(record); break;
  }
  out += '\n';
}

}  // namespace flow
