#include "libflow/sql/connectors/decoded_rows.hpp"

namespace flow::sql {
namespace {

class Reader final : public AnySplitReader {
 public:
  Reader(std::unique_ptr<RecordReader> records, const RowMapping& mapping, const TimeZone& zone)
      : records_(std::move(records)), decoder_(mapping, zone), drops_bad_records_(mapping.format.ignores_errors) {}

  RowDecoder& decoder() { return decoder_; }

  ReadStatus serve(const ReadRequest& request) override {
    void* const record = decoder_.fill(rows_of(request.records));
    for (std::uint32_t left = request.wanted; left > 0 && !request.records.full(); --left) {
      const RecordReader::Outcome outcome = records_->next(record);
      if (outcome == RecordReader::Outcome::record) {
        decoder_.commit(Origin(request.split, records_->record_offset()));
      } else if (outcome != RecordReader::Outcome::bad_record) {
        return status_for(outcome);
      } else if (!drops_bad_records_) {
        request.reject(records_->bad_record());
      }
    }
    return ReadStatus::more;
  }

  Bytes position() const override { return records_->position(); }

 private:
  std::unique_ptr<RecordReader> records_;
  RowDecoder decoder_;
  bool drops_bad_records_;
};

class DecodedRows final : public WithSplitsOf<AnySource> {
 public:
  DecodedRows(std::shared_ptr<const RecordInput> input, std::shared_ptr<const RowMapping> mapping, SplitValue supply)
      : WithSplitsOf(std::move(input)), mapping_(std::move(mapping)), supply_(std::move(supply)) {}

  std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const override {
    auto reader = std::make_unique<Reader>(input_->open(split, context), *mapping_, context.options.time_zone);
    for (std::size_t index = 0; index < mapping_->sources.size(); ++index) {
      const auto& [column, field] = mapping_->sources[index];
      if (!field) reader->decoder().supply(index, supply_(column, split, context));
    }
    return reader;
  }

  std::shared_ptr<const AnySource> for_subtask(const OperatorContext& context) const override {
    std::shared_ptr<const RecordInput> own = input_->for_subtask(context);
    return own ? decoded_rows(std::move(own), mapping_, supply_) : nullptr;
  }

 private:
  std::shared_ptr<const RowMapping> mapping_;
  SplitValue supply_;
};

}  // namespace

std::shared_ptr<const AnySource> decoded_rows(std::shared_ptr<const RecordInput> input,
                                              std::shared_ptr<const RowMapping> mapping, SplitValue supply) {
  return std::make_shared<const DecodedRows>(std::move(input), std::move(mapping), std::move(supply));
}

}  // namespace flow::sql
