#include "libflow/sql/expressions/evaluator.hpp"
#include "libflow/sql/operators/row_view.hpp"
#include "libflow/sql/operators/sources.hpp"

namespace flow::sql {
namespace {

class RowStamper final : public Stamper {
 public:
  /// The expressions are the time, and the watermark if there is one.
  RowStamper(const OperatorSetup& setup, const WatermarkSettings& settings, const std::vector<Expression>& expressions)
      : outputs_(setup.outputs),
        clock_(setup.context.environment.clock),
        has_watermarks_(settings.active(setup.context.options)),
        guard_(settings, setup),
        evaluator_(expressions, Surroundings::of(setup.context)) {}

  void stamp(std::uint32_t from, std::uint32_t to, Timestamp ceiling) override {
    if (from == to) return;
    RowBatch& batch = rows_of(outputs_[0]);
    const Rows rows = range_(from, to);
    const Columns columns = evaluator_.evaluate(batch, rows);
    const std::span<Timestamp> times = batch.times();
    for (const std::uint32_t row : rows) times[row] = event_time_at(*columns.front(), batch, row);

    if (has_watermarks_ && columns.size() > 1) {
      guard_.begin_batch();
      const Column& watermarks = *columns.back();
      Timestamp highest = highest_.value_or(Timestamp::min());
      for (const std::uint32_t row : rows) {
        if (!guard_.trusts(times[row]) || watermarks.is_null(row)) continue;
        emit({row + 1, Timestamp::from_millis(watermarks.get<Int>(row))}, ceiling);
        highest = std::max(highest, times[row]);
      }
      highest_ = highest;
    }
    guard_.end_batch(times[from]);
  }

  void on_reader_watermark(Mark mark, Timestamp ceiling) override {
    if (has_watermarks_) emit(mark, ceiling);
  }

  /// As it is written after WATERMARK, where no millisecond is taken off.
  Duration delay() const override { return Stamper::delay() + Duration(1); }
  bool always_ahead() const override { return guard_.always_ahead(); }
  bool periodic() const override { return false; }
  void on_periodic(Timestamp) override {}

  Bytes save() const override { return to_bytes(guard_.highest()); }
  void restore(Timestamp watermark, const Bytes& saved) override {
    watermark_ = watermark;
    if (!saved.empty()) guard_.set_highest(from_bytes<std::optional<Timestamp>>(saved));
  }

 private:
  void emit(Mark mark, Timestamp ceiling) {
    WatermarkOutput(watermark_, ceiling, outputs_, mark.position, clock_).emit(mark.watermark);
  }

  Outputs& outputs_;
  const Clock& clock_;
  bool has_watermarks_;
  TimeGuard guard_;
  Evaluator evaluator_;
  RowRange range_;
};

}  // namespace

TimeAssignment row_times(WatermarkSettings settings, Expression time, std::optional<Expression> watermark) {
  settings.basis = watermark ? WatermarkBasis::generator : WatermarkBasis::source;
  std::vector<Expression> expressions = {std::move(time)};
  if (watermark) expressions.push_back(std::move(*watermark));
  return {settings, [settings, expressions](const OperatorSetup& setup) {
            return std::make_unique<RowStamper>(setup, settings, expressions);
          }};
}

}  // namespace flow::sql
