#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "libflow/operators/collector.hpp"
#include "libflow/operators/timed_operator.hpp"
#include "libflow/state/state_keeper.hpp"

namespace flow {

/// What a process function can do beside changing its state: emit, read the clocks, and set the key's timers.
template <class Out>
class Context : public Collector<Out>, public TimerControl {
 public:
  Context(const Collector<Out>& collector, const TimerControl& timers)
      : Collector<Out>(collector), TimerControl(timers) {}
};

/// Calls a user's functions with their key's state, and keeps that state while it differs from the initial one or has
/// timers. `Logic` has `on_record(value, state, context)` and `on_timer(key, timer, state, context)`. It may be a
/// `RuleBook`, whose rules come among the input.
template <class In, class Out, class KeyOf, class State, class Logic>
class ProcessOperator final : public TimedOperator<ProcessOperator<In, Out, KeyOf, State, Logic>, EntryId> {
  using Key = KeyType<KeyOf, In>;
  using Base = TimedOperator<ProcessOperator, EntryId>;
  friend Base;
  static constexpr bool takes_rules = requires(Logic logic) { logic.rules; };

 public:
  ProcessOperator(const OperatorSetup& setup, KeyOf key_of, State initial, Logic logic)
      : Base(setup),
        key_of_(std::move(key_of)),
        initial_(std::move(initial)),
        logic_(std::move(logic)),
        cells_(this->own_hasher()) {}

  Progress process(Input& input) override {
    const auto hash_of = [this](const Record<In>& record) {
      return has_key(record.value) ? cells_.hash_of(std::invoke(key_of_, record.value)) : 0;
    };
    return this->template take<In>(input, hash_of, [this](Record<In>& record, std::uint64_t hash) {
      if constexpr (takes_rules) {
        if (logic_.absorb(record.value)) return;
      }
      latest_record_ = std::max(latest_record_, record.time);
      const auto entry =
          cells_.find_or_add(std::invoke(key_of_, std::as_const(record.value)), hash, [&] { return Cell{initial_}; });
      Cell& cell = entry->second;
      StateKeeper::advance(cell.state, std::max(record.time, this->clocks_.watermark), this->clocks_.now);
      Context<Out> context = context_for(cell, record.time, record.origin);
      logic_.on_record(std::move(record.value), cell.state, context);
      book_or_drop(entry);
    });
  }

  StateShape state_shape() const override {
    return keyed_shape<Key, State, TimerList>(takes_rules ? "a process function with rules" : "a process function");
  }

  void save(const CheckpointOrder&, Snapshot& snapshot) override {
    if constexpr (takes_rules) snapshot.own = pack(logic_.rules);
    for (const auto& [key, cell] : cells_) snapshot.add(key, cell.state, cell.timers.list());
  }

  void restore([[maybe_unused]] std::span<const TaskState> states) override {
    if constexpr (takes_rules) logic_.restore(states);
    cells_.reserve(this->expected_entries(states));
  }

  /// Reads a stretch of entries before it places any, so that their waits for memory overlap.
  void restore_entry(Deserializer& entries) override {
    constexpr std::size_t stretch = 64;
    latest_record_ = std::max(latest_record_, this->clocks_.watermark);
    std::vector<std::pair<Key, Cell>> read;
    read.reserve(stretch);
    while (read.size() < stretch && !entries.at_end()) {
      Cell& cell = read.emplace_back(entries.read<Key>(), Cell{initial_}).second;
      entries.read_into(cell.state);
      cell.timers.set_all(entries.read<TimerList>());
    }
    for (const auto& [key, cell] : read) cells_.prefetch_index(cells_.hash_of(key));
    for (auto& entry : read) book_or_drop(cells_.find_or_add(entry.first, [&] { return std::move(entry.second); }));
  }

 private:
  struct Cell {
    [[no_unique_address]] State state;
    Timers timers = {};

    bool prefetch_owned() const {
      const bool state_owns = flow::prefetch_owned(state);
      return timers.prefetch_owned() || state_owns;
    }
  };
  using Cells = DenseKeyMap<Key, Cell>;

  Cells& table() { return cells_; }

  static bool has_key([[maybe_unused]] const In& value) {
    if constexpr (takes_rules) return !value.right;
    return true;
  }

  void on_due(typename Cells::Found entry, Cell& cell, Timer due) {
    const bool in_event_time = due.domain == TimeDomain::event;
    // State expires in step with the timers, so a timer sees what was alive at its own time.
    StateKeeper::advance(cell.state, in_event_time ? due.time : this->clocks_.watermark, this->clocks_.now);
    if (cell.timers.erase(due)) {
      if (this->clocks_.watermark == Timestamp::max() && due.time > latest_record_) count_firing_after_the_end();
      Context<Out> context = context_for(cell, in_event_time ? due.time : latest_time_on_time(), Origin());
      logic_.on_timer(entry->first, due, cell.state, context);
    }
    book_or_drop(entry);
  }

  void book_or_drop(typename Cells::Found entry) {
    Cell& cell = entry->second;
    if (cell.timers.empty() && StateKeeper::is_initial(cell.state, initial_)) return cells_.erase(entry);
    StateKeeper::advance(cell.state, Timestamp::min(), Timestamp::min());
    book_next<TimeDomain::event>(entry);
    book_next<TimeDomain::processing>(entry);
  }

  template <TimeDomain Domain>
  void book_next(typename Cells::Found entry) {
    Cell& cell = entry->second;
    // After the end of the input, the wall clock is not waited for.
    const bool can_pass = Domain == TimeDomain::event || this->clocks_.watermark != Timestamp::max();
    const Deadline expiry = can_pass ? StateKeeper::next_expiry(cell.state, Domain) : never;
    this->book(cell.timers, Domain, earlier(cell.timers.earliest(Domain), expiry), [&] { return entry.id(); });
  }

  Context<Out> context_for(Cell& cell, Timestamp time, Origin origin) {
    return {{this->outputs_, typed<Out>(this->outputs_[0]), time, origin}, {cell.timers, this->clocks_}};
  }

  /// For what a processing-time timer emits, which has no event time of its own.
  Timestamp latest_time_on_time() const {
    const Timestamp watermark = this->clocks_.watermark;
    return watermark == Timestamp::max() ? latest_record_ : std::max(latest_record_, watermark + Duration(1));
  }

  // At the end of the input every timer is due at once, so one that always sets the next would never stop.
  void count_firing_after_the_end() {
    keys_at_the_end_ = std::max(keys_at_the_end_, cells_.size());
    if (++firings_after_the_end_ <= 1'000'000 + 1'000 * keys_at_the_end_) return;
    throw Error(
        "its timers keep setting new ones after the input has ended\n"
        "  Set no further timer when context.watermark() == flow::Timestamp::max().");
  }

  KeyOf key_of_;
  State initial_;
  Logic logic_;
  Cells cells_;
  Timestamp latest_record_ = Timestamp::min();
  std::size_t keys_at_the_end_ = 0;
  std::size_t firings_after_the_end_ = 0;
};

/// For a process function that sets no timers.
struct NoTimers {
  [[noreturn]] void operator()(const auto&...) const {
    throw Error("a timer fired, but process(...) was given no function for timers");
  }
};

template <class OnRecord, class OnTimer>
struct ProcessLogic {
  OnRecord on_record;
  OnTimer on_timer;
};

}  // namespace flow
