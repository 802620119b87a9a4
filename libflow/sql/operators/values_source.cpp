#include "libflow/sql/expressions/evaluator.hpp"
#include "libflow/sql/operators/sources.hpp"

namespace flow::sql {
namespace {

using Table = std::vector<std::vector<Expression>>;

class ValuesReader final : public AnySplitReader {
 public:
  ValuesReader(const Table& rows, std::uint64_t next, const OperatorContext& context)
      : rows_(rows), next_(next), surroundings_(Surroundings::of(context)) {
    no_columns_.commit(Timestamp::min());
  }

  ReadStatus serve(const ReadRequest& request) override {
    constexpr std::uint32_t first = 0;
    const Rows only_row(&first, 1);
    for (std::uint32_t left = request.wanted; left > 0 && next_ < rows_.size() && !request.records.full(); --left) {
      Evaluator row(rows_[next_++], surroundings_);
      rows_of(request.records).append(no_columns_, only_row, row.evaluate(no_columns_, only_row));
    }
    return next_ < rows_.size() ? ReadStatus::more : ReadStatus::ended;
  }

  Bytes position() const override { return to_bytes(next_); }

 private:
  const Table& rows_;
  std::uint64_t next_;
  Surroundings surroundings_;
  RowBatch no_columns_;
};

class ValuesSource final : public AnySource {
 public:
  explicit ValuesSource(Table rows) : rows_(std::move(rows)) {}

  SourceTraits traits() const override { return {.name = "values"}; }
  std::vector<Bytes> list_splits(const OperatorContext&) const override { return {to_bytes(std::uint64_t{0})}; }
  std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<ValuesReader>(rows_, from_bytes<std::uint64_t>(split), context);
  }

 private:
  Table rows_;
};

}  // namespace

std::shared_ptr<const AnySource> values_source(Table rows) { return std::make_shared<ValuesSource>(std::move(rows)); }

}  // namespace flow::sql
