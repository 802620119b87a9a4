#include "libflow/connectors/record_input.hpp"
#include "libflow/sql/operators/sources.hpp"

namespace flow::sql {
namespace {

class LimitedReader final : public AnySplitReader {
 public:
  LimitedReader(std::unique_ptr<AnySplitReader> reader, std::uint64_t rows) : reader_(std::move(reader)), left_(rows) {}

  ReadStatus serve(const ReadRequest& request) override {
    if (left_ == 0) return ReadStatus::ended;
    ReadRequest fewer = request;
    fewer.wanted = static_cast<std::uint32_t>(std::min<std::uint64_t>(request.wanted, left_));
    const std::uint32_t before = request.records.size();
    const ReadStatus status = reader_->serve(fewer);
    left_ -= std::min<std::uint64_t>(left_, request.records.size() - before);
    return left_ == 0 ? ReadStatus::ended : status;
  }

  Bytes position() const override { return reader_->position(); }

 private:
  std::unique_ptr<AnySplitReader> reader_;
  std::uint64_t left_;
};

class LimitedSource final : public WithSplitsOf<AnySource, AnySource> {
 public:
  LimitedSource(std::shared_ptr<const AnySource> source, std::uint64_t rows)
      : WithSplitsOf(std::move(source)), rows_(rows) {}

  std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<LimitedReader>(input_->open_any(split, context), rows_);
  }

  std::shared_ptr<const AnySource> for_subtask(const OperatorContext& context) const override {
    std::shared_ptr<const AnySource> own = input_->for_subtask(context);
    return own ? limited(std::move(own), rows_) : nullptr;
  }

 private:
  std::uint64_t rows_;
};

}  // namespace

std::shared_ptr<const AnySource> limited(std::shared_ptr<const AnySource> source, std::uint64_t rows) {
  return std::make_shared<LimitedSource>(std::move(source), rows);
}

}  // namespace flow::sql
