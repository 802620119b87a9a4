#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "libflow/operators/collector.hpp"
#include "libflow/sql/operators/clock_face.hpp"
#include "libflow/sql/operators/keyed_setup.hpp"
#include "libflow/windows/lateness.hpp"
#include "libflow/windows/window_grid.hpp"

namespace flow::sql {

/// Which windows a row is in. With neither a grid nor a gap it has been given its window before, and the inlet's time
/// is that window's end.
struct WindowSetup {
  std::shared_ptr<const WindowGrid> grid = {};
  /// Of sessions.
  std::optional<Duration> gap = {};
  /// The type of the time that they were made from.
  Type time = {};
  bool in_processing_time = false;

  bool are_given() const { return !grid && !gap; }
  /// For a given window: the millisecond before its end.
  std::shared_ptr<const WindowGrid> grid_or_ends() const;
};

/// `zoned` says that they were made from a TIMESTAMP_LTZ.
inline WindowSetup ends_of_windows(bool zoned) { return {.time = zoned ? Type::timestamp_ltz() : Type::timestamp()}; }

/// The base of SQL's window operators. It runs one of the engine's on a view of each batch, in local time, and that
/// calls back to sum up rows and to emit results. Port 1 takes the late rows.
class WindowedOperator : public Operator {
 public:
  Progress process(Input& input) final;
  Progress advance(Timestamp watermark) final;
  Progress finish() final;
  Progress on_alarm(Timestamp now, bool starved) final;
  std::optional<Timestamp> waiting_for() const final;
  std::uint64_t open_windows() const final { return engine_->open_windows(); }

  StateShape state_shape() const final;
  void save(const CheckpointOrder& checkpoint, Snapshot& snapshot) final { engine_->save(checkpoint, snapshot); }
  void restore_entry(Deserializer& entries) final;

 protected:
  /// The engine's operator has no output of its own.
  using Nothing = std::monostate;

  /// What the engine's operator takes as both its aggregate and its emitter. `Host` has `add`, `merge` and `emit`.
  template <class Host, class Accumulator>
  struct Callback {
    Host* host;

    Accumulator start(const RowRef& row) const {
      Accumulator total;
      host->add(total, row);
      return total;
    }
    void add(Accumulator& total, const RowRef& row) const { host->add(total, row); }
    void merge(Accumulator& total, const Accumulator& later) const { host->merge(total, later); }
    static const Accumulator& result(const Accumulator& total) { return total; }  // NOLINT(*-return-const-ref-*)
    auto operator()(const auto& key, const Firing& firing, const Accumulator& total, Collector<Nothing>&) const {
      return host->emit(key, firing.window, total);
    }
  };

  WindowedOperator(const OperatorSetup& setup, KeyedSetup keyed, const WindowSetup& windows);

  /// A derived class's constructor must call this.
  template <class Engine, class... Arguments>
  void run_on(Arguments&&... arguments) {
    engine_ = std::make_unique<Engine>(OperatorSetup{local_context_, engine_outputs_, counters_},
                                       std::forward<Arguments>(arguments)...);
  }

  /// For each batch that has rows.
  virtual void prepare() {}

  RowBatch& out() { return rows_of(outputs_[0]); }

  RowView view_;
  ClockFace clock_face_;

 private:
  class LocalClock final : public Clock {
   public:
    LocalClock(const Clock& clock, const ClockFace& face) : clock_(clock), clock_face_(face) {}

    Timestamp now() const override { return clock_face_.local(clock_.now()); }
    std::chrono::nanoseconds elapsed() const override { return clock_.elapsed(); }

   private:
    const Clock& clock_;
    const ClockFace& clock_face_;
  };

  void load(Batch& batch);
  Progress call_engine(const auto& call);

  KeyedSetup keyed_;
  bool windows_are_given_;
  LocalClock local_clock_;
  OperatorContext local_context_;
  Outputs engine_outputs_;
  std::unique_ptr<Operator> engine_;
};

}  // namespace flow::sql
