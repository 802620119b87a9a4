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

class LimitedSource final : public AnySource {
 public:
  LimitedSource(std::shared_ptr<const AnySource> source, std::uint64_t rows)
      : source_(std::move(source)), rows_(rows) {}

  SourceTraits traits() const override { return source_->traits(); }
  std::vector<Bytes> list_splits(const OperatorContext& context) const override {
    return source_->list_splits(context);
  }
  std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<LimitedReader>(source_->open_any(split, context), rows_);
  }
  void resume(std::span<Bytes> positions, const OperatorContext& context) const override {
    source_->resume(positions, context);
  }
  void commit(const Bytes& position) const override { source_->commit(position); }
  std::string describe(const Bytes& split, std::uint64_t offset, const Environment& environment) const override {
    return source_->describe(split, offset, environment);
  }

 private:
  std::shared_ptr<const AnySource> source_;
  std::uint64_t rows_;
};

}  // namespace

std::shared_ptr<const AnySource> limited(std::shared_ptr<const AnySource> source, std::uint64_t rows) {
  return std::make_shared<LimitedSource>(std::move(source), rows);
}

}  // namespace flow::sql
