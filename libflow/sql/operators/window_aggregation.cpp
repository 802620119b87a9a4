#include "libflow/sql/operators/aggregation.hpp"
#include "libflow/sql/operators/row_router.hpp"
#include "libflow/windows/slice_window_operator.hpp"
#include "libflow/windows/window_content.hpp"
#include "libflow/windows/window_operator.hpp"

namespace flow::sql {
namespace {

/// An `Aggregator` as an aggregate of the engine's.
struct Totaling {
  /// The combiner is used only where that is true.
  template <class>
  static constexpr bool order_blind = true;

  Aggregator* aggregator;

  Totals start(const RowRef& row) const {
    Totals totals;
    add(totals, row);
    return totals;
  }
  void add(Totals& totals, const RowRef& row) const { aggregator->add(row.row, totals); }
  void merge(Totals& totals, const Totals& later) const { aggregator->merge(totals, later); }
  static const Totals& result(const Totals& totals) { return totals; }  // NOLINT(*-return-const-ref-*)

  bool holds_collection(const Totals& totals) const {
    constexpr std::size_t short_text = 64;
    const auto is_large = [](const Extra& extra) { return !extra.tally.empty() || extra.text.size() > short_text; };
    return std::ranges::any_of(totals.extras, is_large) || aggregator->is_behind(totals);
  }
};

class WindowAggregation final : public WindowedOperator {
 public:
  WindowAggregation(const OperatorSetup& setup, const KeyedSetup& keyed, const WindowSetup& windows,
                    const std::vector<AggregateCall>& calls)
      : WindowedOperator(setup, keyed, windows), aggregator_(calls, Retraction::none, Surroundings::of(context_)) {
    if (windows.gap && windows.in_processing_time) {
      run_on_panes(processing_time(sessions(*windows.gap)));
    } else if (windows.gap) {
      run_on_panes(sessions(*windows.gap));
    } else if (windows.in_processing_time) {
      run_on_panes(processing_time(GridWindows{windows.grid}));
    } else {
      run_on<SliceWindowOperator<RowRef, Nothing, KeyOfRow, Totaling, Emit>>(
          windows.grid_or_ends(), Lateness(), KeyOfRow(), Totaling{&aggregator_}, Emit{this});
    }
  }

  void emit(Text key, const Window& window, const Totals& totals) {
    const std::size_t keys = decode_row(key, out());
    const Timestamp time = clock_face_.append_columns(window, out(), keys);
    aggregator_.append_results(totals, out(), keys + 3);
    out().commit(time);
  }

 private:
  using Emit = Callback<WindowAggregation, Totals>;

  template <class Assigner>
  void run_on_panes(Assigner assigner) {
    using Content = AggregatedContent<RowRef, Totaling>;
    run_on<WindowOperator<RowRef, Nothing, KeyOfRow, Assigner, EndTrigger, Content, Emit>>(
        std::move(assigner), Lateness(), KeyOfRow(), EndTrigger(), Content{{&aggregator_}}, Emit{this});
  }

  void prepare() override { aggregator_.prepare(view_.batch(), view_.rows()); }

  Aggregator aggregator_;
};

class CombiningRouter final : public RowRouter {
 public:
  CombiningRouter(Inlet inlet, std::shared_ptr<const WindowGrid> grid, std::unique_ptr<Aggregator> aggregator)
      : RowRouter(std::move(inlet), std::make_unique<SliceCombiner<RowRef, KeyOfRow, Totaling>>(
                                        std::move(grid), KeyOfRow(), Totaling{aggregator.get()})),
        aggregator_(std::move(aggregator)) {}

 private:
  void prepare(const RowBatch& batch, Rows rows) override { aggregator_->prepare(batch, rows); }

  std::unique_ptr<Aggregator> aggregator_;
};

/// A partitioner has no clock and no random numbers.
bool can_combine(const AggregateCall& call) {
  return is_order_blind(call) && std::ranges::all_of(call.arguments, &Expression::is_deterministic) &&
         (!call.filter || call.filter->is_deterministic());
}

}  // namespace

OperatorFactory window_aggregation(KeyedSetup keyed, WindowSetup windows, std::vector<AggregateCall> calls) {
  return operator_factory<WindowAggregation>(std::move(keyed), std::move(windows), std::move(calls));
}

void route_to_window_aggregation(Connection& connection, const Inlet& inlet, const WindowSetup& windows,
                                 const std::vector<AggregateCall>& calls) {
  if (!windows.grid || windows.in_processing_time || !std::ranges::all_of(calls, can_combine)) return;
  connection.routing = Routing::combined;
  connection.make_partials = make_batch<Partial<std::string, Totals>>;
  connection.make_partitioner = [inlet, windows, calls, plain = connection.make_partitioner](
                                    std::uint32_t sender, const Options& options) -> std::unique_ptr<Partitioner> {
    if (ClockFace(windows.time, options.time_zone).shifts()) return plain(sender, options);
    auto aggregator = std::make_unique<Aggregator>(calls, Retraction::none, Surroundings{options.time_zone});
    return std::make_unique<CombiningRouter>(inlet, windows.grid, std::move(aggregator));
  };
}

}  // namespace flow::sql
