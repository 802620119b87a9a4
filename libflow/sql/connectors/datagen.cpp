#include <algorithm>

#include "libflow/sql/connectors/connector.hpp"
#include "libflow/sql/connectors/value_generator.hpp"

namespace flow::sql {
namespace {

/// One split, whose position is the number of the next row.
class GeneratedRows final : public AnySource {
 public:
  GeneratedRows(const TableDefinition& table, const std::vector<std::uint32_t>& wanted) {
    const TableOptions options(table);
    rate_ = static_cast<double>(options.number("rows-per-second", 1).value_or(10'000));
    count_ = options.number("number-of-rows", 0);
    std::vector<ValueGenerator> all;
    for (const TableColumn& column : table.columns) {
      // The shortest sequence ends the table, whether it is read or not.
      if (const auto count = all.emplace_back("fields." + column.name, column.type, options).count())
        count_ = std::min(*count, count_.value_or(*count));
    }
    for (const std::uint32_t index : wanted) {
      generators_.push_back(all[index]);
      types_.push_back(table.columns[index].type);
    }
  }

  SourceTraits traits() const override {
    return {.name = "datagen", .finite = count_.has_value(), .poll_interval = Duration(rate_ >= 1000 ? 1 : 10)};
  }
  std::vector<Bytes> list_splits(const OperatorContext&) const override { return {to_bytes(std::uint64_t{0})}; }
  std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<Reader>(*this, from_bytes<std::uint64_t>(split), context);
  }

 private:
  class Reader final : public AnySplitReader {
   public:
    Reader(const GeneratedRows& source, std::uint64_t first, const OperatorContext& context)
        : source_(source),
          context_(context),
          opened_(context.environment.clock.elapsed()),
          first_(first),
          next_(first) {}

    ReadStatus serve(const ReadRequest& request) override {
      RowBatch& rows = rows_of(request.records).shape(source_.types_);
      const Clock& clock = context_.environment.clock;
      const std::uint64_t count = source_.count_.value_or(std::numeric_limits<std::uint64_t>::max());
      // As in Flink, the first second's rows come at once.
      const double due = (std::chrono::duration<double>(clock.elapsed() - opened_).count() + 1) * source_.rate_;
      const std::uint64_t last =
          first_ + std::min(count - std::min(first_, count), static_cast<std::uint64_t>(std::min(due, 1e18)));
      // A few rows at a time, in case they are huge.
      for (const std::uint64_t goal = std::min(last, next_ + request.wanted); next_ < goal && !rows.full();) {
        const std::uint64_t end = std::min(goal, next_ + std::clamp(std::min(rows.size(), rows.room()), 1U, 256U));
        for (std::size_t index = 0; index < source_.generators_.size(); ++index) {
          source_.generators_[index].append(next_, end, clock.now(), context_.options.time_zone, rows.column(index));
        }
        for (; next_ < end; ++next_) rows.commit(Timestamp::min());
      }
      if (next_ >= count) return ReadStatus::ended;
      return next_ >= last ? ReadStatus::empty : ReadStatus::more;
    }

    Bytes position() const override { return to_bytes(next_); }

   private:
    const GeneratedRows& source_;
    const OperatorContext& context_;
    std::chrono::nanoseconds opened_;
    std::uint64_t first_;
    std::uint64_t next_;
  };

  double rate_;
  std::optional<std::uint64_t> count_;
  std::vector<ValueGenerator> generators_;
  std::vector<Type> types_;
};

}  // namespace

Connector datagen_connector() {
  return {.name = "datagen",
          .options =
              [](const TableDefinition& table) {
                std::vector<std::string> keys = {"rows-per-second", "number-of-rows", "seed", "scan.parallelism"};
                for (const TableColumn& column : table.columns)
                  ValueGenerator::add_options("fields." + column.name, column.type, keys);
                return keys;
              },
          .source = [](const TableDefinition& table, const std::vector<std::uint32_t>& wanted)
              -> std::shared_ptr<const AnySource> { return std::make_shared<GeneratedRows>(table, wanted); }};
}

}  // namespace flow::sql
