#pragma once

#include <array>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "libflow/runtime/replay.hpp"
#include "libflow/state/agenda.hpp"
#include "libflow/state/key_lookahead.hpp"
#include "libflow/state/timers.hpp"
#include "libflow/windows/lateness.hpp"

namespace flow {

/// The base of every operator with timers for each key: it keeps their agendas, and fires them in order of time, a
/// batch of output at a time. A `Target` says what an entry is for, and `Derived` has:
///
///     DenseKeyMap& table()                   its state, by key
///     void on_due(Found, Cell&, Timer)       something of the cell's may be due; it books the cell's next entry
///
/// A `Cell` has a member `timers`. Unless a target is just an `EntryId`, whose value is its cell, `Derived` also has:
///
///     EntryId key_in(const Target&)
///     Cell* cell_of(const Target&, Value&)   null if the target is gone
///
/// An entry for an erased key may lead to another. That does no harm: it counts only if that one is booked for its
/// time.
template <class Derived, class Target>
class TimedOperator : public Operator {
 public:
  Progress advance(Timestamp input_watermark) final {
    clocks_.watermark = lateness_.effective(input_watermark);
    if (agenda(TimeDomain::event).has_due(clocks_.watermark)) {
      read_clock();
      if (!fire(TimeDomain::event, clocks_.watermark)) return Progress::more;
    }
    outputs_.mark(clocks_.watermark);
    return Progress::done;
  }

  Progress on_alarm(Timestamp, bool) override {
    read_clock();
    const bool done = fire(TimeDomain::processing, clocks_.now);
    alarm_ = agenda(TimeDomain::processing).earliest().value_or(Timestamp::max());
    return done ? Progress::done : Progress::more;
  }

  /// Processing-time timers fire too, early, since they often guard records that would otherwise be lost.
  Progress finish() override {
    read_clock();
    clocks_.watermark = Timestamp::max();
    do {
      clocks_.closing = false;
      if (!fire(TimeDomain::event, Timestamp::max())) return Progress::more;
      clocks_.closing = true;
      if (!fire(TimeDomain::processing, Timestamp::max())) return Progress::more;
    } while (agenda(TimeDomain::event).size() > 0);
    return Progress::done;
  }

  /// What is due only at the end of time waits for the end of the input, not for a watermark.
  std::optional<Timestamp> waiting_for() const final {
    const Timestamp due = agendas_.front().earliest().value_or(Timestamp::max());
    return due == Timestamp::max() ? std::nullopt : std::optional(due + lateness_.lag());
  }

 protected:
  /// Hands the input's watermarks to the timers, and calls `on_record(record, hash_of(record))` for its records.
  template <class T, class HashOf, class OnRecord>
  Progress take(Input& input, HashOf hash_of, OnRecord on_record) {
    read_clock();
    const bool has_side_outputs = outputs_.size() > 1;
    const Batch& main_output = outputs_[0];
    const auto& table = derived().table();
    KeyLookahead lookahead(input.records<T>(), is_large(table), hash_of, [&](const Record<T>&) { return &table; });
    return replay<T>(*this, input, [&](Record<T>& record) {
      on_record(record, lookahead.hash_of(record));
      return has_side_outputs ? !outputs_.full() : !main_output.full() && !outputs_.deferring();
    });
  }

  /// Makes sure that `on_due` is called by the time `due`. `make_target` is called only if that takes a new entry.
  template <class MakeTarget>
  void book(Timers& timers, TimeDomain domain, Deadline due, MakeTarget make_target) {
    if (!timers.book(domain, due)) return;
    agenda(domain).add(due.time(), make_target());
    if (domain == TimeDomain::processing) alarm_ = std::min(alarm_, due.time());
    if (agenda(domain).size() >= next_clean_up_) [[unlikely]]
      drop_stale_entries();
  }

  /// About how many of these entries this subtask will take over.
  std::size_t expected_entries(std::span<const TaskState> states) const {
    std::size_t entries = 0;
    for (const TaskState& state : states) entries += state.entries;
    return entries / context_.parallelism;
  }

  KeyHasher own_hasher() const { return KeyHasher::of(context_.task.vertex); }

  TimerControl::Clocks clocks_;
  const Lateness lateness_;

 private:
  friend Derived;
  using Entries = Agenda<Target>;

  /// How many turns a call may take that produce no output.
  static constexpr int most_firings_in_a_call = 1 << 14;
  static constexpr std::size_t firing_stretch = 16;

  explicit TimedOperator(const OperatorSetup& setup, Lateness lateness = {}) : Operator(setup), lateness_(lateness) {}

  static constexpr std::identity key_in{};
  static auto* cell_of(const Target&, auto& value) { return &value; }

  /// The key's entry, and the cell whose booking `due` is. That is null if the agenda's entry is stale.
  auto find_booked(const Target& target, Timer due) {
    const auto entry = derived().table().find(Derived::key_in(target));
    auto* cell = entry == derived().table().end() ? nullptr : Derived::cell_of(target, entry->second);
    return std::pair(entry, cell != nullptr && cell->timers.is_booked(due) ? cell : nullptr);
  }

  Derived& derived() { return static_cast<Derived&>(*this); }
  Entries& agenda(TimeDomain domain) { return agendas_[static_cast<std::size_t>(domain)]; }
  void read_clock() { clocks_.now = std::max(clocks_.now, context_.environment.clock.now()); }

  /// Returns false if it stopped before all that is due had fired.
  [[gnu::noinline]] bool fire(TimeDomain domain, Timestamp up_to) {
    Entries& entries = agenda(domain);
    for (int fired = 0; entries.has_due(up_to); ++fired) {
      if (fired == most_firings_in_a_call || outputs_.full()) return false;
      if (firings_++ % firing_stretch == 0 && is_large(derived().table())) prefetch_upcoming(entries);
      const auto [time, target] = entries.pop();
      const auto [entry, cell] = find_booked(target, {time, domain});
      if (cell == nullptr) continue;
      cell->timers.unbook(domain);
      const std::size_t keys = derived().table().size();
      derived().on_due(entry, *cell, {time, domain});
      firing_erases_ |= derived().table().size() < keys;
    }
    return true;
  }

  /// Loads the cells of the stretch of firings after the next, and whatever else the next one will need.
  void prefetch_upcoming(const Entries& entries) {
    auto& table = derived().table();
    for (std::size_t distance = 0; distance < firing_stretch; ++distance) {
      if (const auto* entry = entries.upcoming(firing_stretch + distance)) {
        table.prefetch_entry(Derived::key_in(entry->payload));
      }
      if (const auto* entry = entries.upcoming(distance)) {
        table.prefetch_further(Derived::key_in(entry->payload), firing_erases_);
      }
    }
    firing_erases_ = false;
  }

  // Deleted timers leave their entries behind, which could pile up if they lie far ahead.
  [[gnu::noinline]] void drop_stale_entries() {
    const std::uint64_t cells = std::max<std::uint64_t>(derived().table().size(), derived().open_windows());
    std::size_t largest = 0;
    for (const TimeDomain domain : {TimeDomain::event, TimeDomain::processing}) {
      if (agenda(domain).size() > 4 * cells) keep_entries_in_force(domain);
      largest = std::max(largest, agenda(domain).size());
    }
    next_clean_up_ = 2 * largest + first_clean_up;
  }

  // A target that went and came back may have several entries for its booked time, of which the first takes the
  // booking.
  void keep_entries_in_force(TimeDomain domain) {
    std::vector<std::pair<Timers*, Timestamp>> kept;
    agenda(domain).keep_only([&](const typename Entries::Entry& entry) {
      auto* cell = find_booked(entry.payload, {entry.time, domain}).second;
      if (cell == nullptr) return false;
      cell->timers.unbook(domain);
      kept.emplace_back(&cell->timers, entry.time);
      return true;
    });
    for (const auto& [timers, time] : kept) timers->book(domain, time);
  }

  static constexpr std::size_t first_clean_up = 1 << 12;

  std::array<Entries, 2> agendas_;
  std::size_t next_clean_up_ = first_clean_up;
  std::size_t firings_ = 0;
  /// Whether a firing has erased its key since the last prefetch.
  bool firing_erases_ = false;
};

}  // namespace flow
