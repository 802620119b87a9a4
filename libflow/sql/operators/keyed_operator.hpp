#pragma once

#include <ranges>
#include <string>

#include "libflow/operators/timed_operator.hpp"
#include "libflow/sql/operators/held_updates.hpp"

namespace flow::sql {

/// Runs a relational operator's `Logic` on the engine's keyed state and timers. Port 1 takes the late rows.
///
///     State                                  one key's, serializable
///     void prepare(RowView&)                 for each batch that has rows
///     bool take(State&, const Turn&, row)    returns false if the row is late
///     bool is_empty(const State&)
///
/// If not every row keeps its key from expiring, it also has `bool renews(const State&)`. `take` may stop when the
/// output is full, if it calls `RowView::repeat_row`. With timers, it has:
///
///     Deadline due(const State&)             the watermark at which the key has work
///     void fire(State&, const Turn&)         may stop when the output is full, and leave the rest due
///
/// If it keeps one result for each key up to date, `take` emits nothing, and the operator calls these around it, or
/// around a whole mini-batch:
///
///     optional<Text> result(State&, std::string& scratch)
///     void emit_result(const Turn&, Text result, Change, Origin)
///
/// While it says `looks_ahead()`, it is told of each stretch of rows beforehand, by `expect(State&, row)` and
/// then `prefetch_expected()`.
template <class Logic>
class KeyedOperator final : public TimedOperator<KeyedOperator<Logic>, EntryId> {
  using Base = TimedOperator<KeyedOperator, EntryId>;
  using State = typename Logic::State;
  friend Base;
  using Base::clocks_;

 public:
  template <class Settings>
  KeyedOperator(const OperatorSetup& setup, const KeyedSetup& keyed, const Settings& settings)
      : Base(setup, Lateness{keyed.lag, true}),
        keyed_(keyed),
        view_(keyed.inlets),
        logic_(settings, setup.context),
        cells_(this->own_hasher()) {}

  Progress process(Input& input) override {
    const auto prepare = [this] {
      if (view_.rows().empty()) return;
      if (keyed_.waits_for_end && clocks_.watermark == Timestamp::max()) {
        throw Error("the input has grown since this batch gave its final results\n  Run it again with --fresh.");
      }
      logic_.prepare(view_);
    };
    return view_.process(input, prepare, [this](Input& records) {
      shape_output();
      const auto hash_of = [this](const Record<RowRef>& record) { return cells_.hash_of(record.value.key); };
      return this->template take<RowRef>(
          records, hash_of, [this](const Record<RowRef>& record, std::uint64_t hash) { take_row(record, hash); });
    });
  }

  Progress settle(bool starved) override { return starved || release_held() ? Progress::done : Progress::more; }

  Progress on_alarm(Timestamp now, bool starved) override {
    if (held_.deadline() <= now && !release_held()) return Progress::more;
    const Progress progress = Base::on_alarm(now, starved);
    this->alarm_ = std::min(this->alarm_, held_.deadline());
    return progress;
  }

  Progress finish() override {
    if (keyed_.has_row_for_no_input && !std::exchange(has_had_key_, true))
      book_or_drop(cells_.find_or_add(Text(), new_cell), true);
    // Expiry by the clock would only erase what goes anyway.
    return has_timers ? Base::finish() : Progress::done;
  }

  StateShape state_shape() const override { return keyed_shape<std::string, State, Timestamp>(keyed_.meaning); }

  void save(const CheckpointOrder&, Snapshot& snapshot) override {
    for (const auto& [key, cell] : cells_) snapshot.add(key, cell.state, cell.last_used);
  }

  void restore(std::span<const TaskState> states) override {
    has_had_key_ = std::ranges::any_of(states, [](const TaskState& state) { return state.drained; });
  }

  void restore_entry(Deserializer& entries) override {
    const Entry entry = cells_.find_or_add(entries.read<std::string>(), new_cell);
    entries.read_into(entry->second.state);
    entries.read_into(entry->second.last_used);
    has_had_key_ = true;
    book_or_drop(entry);
  }

 private:
  struct Cell {
    State state = {};
    /// By the wall clock.
    Timestamp last_used = {};
    Timers timers = {};
    /// While its update waits for the end of the mini-batch: where its latest row is noted.
    Origin* held = nullptr;
  };
  using Cells = DenseKeyMap<std::string, Cell>;
  using Entry = typename Cells::Found;

  static constexpr bool has_timers = requires { &Logic::due; };
  static constexpr bool has_one_result = requires { &Logic::result; };

  static Cell new_cell() { return {}; }

  void take_row(const Record<RowRef>& record, std::uint64_t hash) {
    if constexpr (requires { &Logic::looks_ahead; }) look_ahead_from(record.value.row);
    const Entry entry = cells_.find_or_add(record.value.key, hash, new_cell);
    if (renews(entry->second.state)) entry->second.last_used = clocks_.now;
    has_had_key_ = true;
    if constexpr (has_one_result) {
      if (keyed_.mini_batch) return hold(entry, record);
      const std::optional<Text> shown = logic_.result(entry->second.state, before_);
      apply(entry, record);
      emit_update(entry, shown, record.origin);
    } else {
      apply(entry, record);
    }
    book_or_drop(entry);
  }

  void look_ahead_from(std::uint32_t first) {
    constexpr std::uint32_t stretch = 32;
    if (first % stretch != 0 || !logic_.looks_ahead() || keyed_.mini_batch) return;
    for (const Record<RowRef>& next : view_.records().records().subspan(first) | std::views::take(stretch)) {
      if (const Entry entry = cells_.find(next.value.key); entry != cells_.end())
        logic_.expect(entry->second.state, next.value.row);
    }
    logic_.prefetch_expected();
  }

  void apply(Entry entry, const Record<RowRef>& record) {
    if (logic_.take(entry->second.state, turn_of(entry), record)) [[likely]]
      return;
    ++this->counters_.late;
    view_.set_aside(record, this->outputs_[1]);
  }

  void emit_update(Entry entry, std::optional<Text> shown, Origin origin) {
    for_each_change(shown, logic_.result(entry->second.state, after_),
                    [&](Text result, Change change) { logic_.emit_result(turn_of(entry), result, change, origin); });
  }

  void hold(Entry entry, const Record<RowRef>& record) {
    Cell& cell = entry->second;
    if (cell.held == nullptr) cell.held = &held_.add(entry, logic_.result(cell.state, before_)).origin;
    *cell.held = record.origin;
    apply(entry, record);
    if (held_.count_row(*keyed_.mini_batch, clocks_.now)) this->outputs_.defer([this] { return release_held(); });
    this->alarm_ = std::min(this->alarm_, held_.deadline());
  }

  /// Returns false if the output filled up first.
  bool release_held() {
    if constexpr (has_one_result) {
      while (!held_.empty() && !this->outputs_[0].full()) {
        const auto [entry, shown, origin] = held_.take_first();
        entry->second.held = nullptr;
        shape_output();
        try {
          emit_update(entry, shown, origin);
        } catch (...) {
          throw current_error(origin);
        }
        book_or_drop(entry);
      }
    }
    return held_.empty();
  }

  static bool renews(const State& state) {
    if constexpr (requires { &Logic::renews; }) return Logic::renews(state);
    return true;
  }

  void on_due(Entry entry, Cell& cell, Timer timer) {
    if constexpr (has_timers) {
      if (timer.domain == keyed_.clock) {
        shape_output();
        if (logic_.due(cell.state) <= reached()) logic_.fire(cell.state, turn_of(entry));
        return book_or_drop(entry);
      }
      // Rows that wait for the watermark would be lost.
      if (logic_.due(cell.state)) return;
    }
    if (cell.held != nullptr) return;
    const bool expired = clocks_.closing || cell.last_used + *keyed_.ttl <= clocks_.now;
    expired ? cells_.erase(entry) : book_or_drop(entry);
  }

  /// Books the key's next turn, or drops the key.
  void book_or_drop(Entry entry, bool even_if_empty = false) {
    Cell& cell = entry->second;
    if (!even_if_empty && logic_.is_empty(cell.state)) return cells_.erase(entry);
    const auto id = [&] { return entry.id(); };
    if constexpr (has_timers) this->book(cell.timers, keyed_.clock, logic_.due(cell.state), id);
    if (keyed_.ttl) this->book(cell.timers, TimeDomain::processing, cell.last_used + *keyed_.ttl, id);
  }

  void shape_output() { rows_of(this->outputs_[0]).shape(keyed_.output); }
  Turn turn_of(Entry entry) { return {entry->first, view_, rows_of(this->outputs_[0]), reached(), clocks_.now}; }
  Timestamp reached() const {
    return keyed_.clock == TimeDomain::event || clocks_.closing ? clocks_.watermark : clocks_.now;
  }

  Cells& table() { return cells_; }

  KeyedSetup keyed_;
  RowView view_;
  Logic logic_;
  Cells cells_;
  HeldUpdates<Entry> held_;
  std::string before_;
  std::string after_;
  bool has_had_key_ = false;
};

}  // namespace flow::sql
