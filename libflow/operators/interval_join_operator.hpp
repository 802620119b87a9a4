#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "libflow/operators/collector.hpp"
#include "libflow/operators/either.hpp"
#include "libflow/operators/timed_operator.hpp"

namespace flow {

/// Bounds on a right record's time less a left record's, both included.
struct Interval {
  Duration lower{};
  Duration upper{};

  [[nodiscard]] Interval lower_exclusive() const { return {lower + Duration(1), upper}; }
  [[nodiscard]] Interval upper_exclusive() const { return {lower, upper - Duration(1)}; }
};

inline Interval between(Duration lower, Duration upper) {
  if (lower > upper) throw Error("between(lower, upper) needs a lower bound that is not above the upper one");
  return {lower, upper};
}

/// Pairs each record with the other side's records of its key whose times are near enough, and keeps it for as long
/// as a partner can still come. `join(left, right, collector)` makes the output. Port 1 takes the late records.
template <class Left, class Right, class Out, class KeyOf, class Join>
class IntervalJoinOperator final
    : public TimedOperator<IntervalJoinOperator<Left, Right, Out, KeyOf, Join>, KeyType<KeyOf, Either<Left, Right>>> {
  using In = Either<Left, Right>;
  using Key = KeyType<KeyOf, In>;
  using Base = TimedOperator<IntervalJoinOperator, Key>;
  friend Base;

 public:
  IntervalJoinOperator(const OperatorSetup& setup, Interval interval, KeyOf key_of, Join join)
      : Base(setup),
        interval_(interval),
        key_of_(std::move(key_of)),
        join_(std::move(join)),
        cells_(0, this->own_hasher()) {}

  Progress process(Input& input) override {
    return this->template take<In>(input, [this](Record<In>& record) {
      if (record.time < this->clocks_.watermark) return this->set_aside_as_late(std::move(record));
      const auto entry = find_or_add(cells_, std::invoke(key_of_, std::as_const(record.value)), [] { return Cell(); });
      Cell& cell = entry->second;
      const Timestamp time = record.time;
      if (auto& left = record.value.left) {
        pair_with(cell.right, time + interval_.lower, time + interval_.upper, record,
                  [&](const Right& right, Collector<Out>& out) { join_(std::as_const(*left), right, out); });
        cell.left.emplace_hint(cell.left.end(), time, std::move(*left));
      } else {
        auto& right = record.value.right;
        pair_with(cell.left, time - interval_.upper, time - interval_.lower, record,
                  [&](const Left& partner, Collector<Out>& out) { join_(partner, std::as_const(*right), out); });
        cell.right.emplace_hint(cell.right.end(), time, std::move(*right));
      }
      book_or_drop(entry);
    });
  }

  StateShape state_shape() const override {
    return keyed_shape<Key, decltype(Cell::left), decltype(Cell::right)>("an interval join");
  }

  void save(const CheckpointOrder&, Snapshot& snapshot) override {
    for (const auto& [key, cell] : cells_) snapshot.add(key, cell.left, cell.right);
  }

  void restore_entry(Deserializer& entries) override {
    const auto entry = cells_.try_emplace(entries.read<Key>()).first;
    entries.read_into(entry->second.left);
    entries.read_into(entry->second.right);
    book_or_drop(entry);
  }

 private:
  struct Cell {
    std::multimap<Timestamp, Left> left;
    std::multimap<Timestamp, Right> right;
    Timers timers;
  };
  using Cells = KeyMap<Key, Cell>;

  template <class Partners, class Emit>
  void pair_with(const Partners& partners, Timestamp first, Timestamp last, const Record<In>& record, Emit emit) {
    for (auto partner = partners.lower_bound(first); partner != partners.end() && partner->first <= last; ++partner) {
      Collector<Out> out(this->outputs_, typed<Out>(this->outputs_[0]), std::max(record.time, partner->first),
                         record.origin);
      emit(partner->second, out);
    }
  }

  Deadline left_expiry(const Cell& cell) const {
    if (cell.left.empty()) return never;
    return cell.left.begin()->first + std::max(interval_.upper, Duration(0));
  }

  Deadline right_expiry(const Cell& cell) const {
    if (cell.right.empty()) return never;
    return cell.right.begin()->first - std::min(interval_.lower, Duration(0));
  }

  Cells& table() { return cells_; }
  void prefetch(const In& value) { prefetch_entry(cells_, std::invoke(key_of_, value)); }

  void on_due(typename Cells::iterator entry, Cell& cell, Timer) {
    const Timestamp watermark = this->clocks_.watermark;
    while (left_expiry(cell) <= watermark) cell.left.erase(cell.left.begin());
    while (right_expiry(cell) <= watermark) cell.right.erase(cell.right.begin());
    book_or_drop(entry);
  }

  void book_or_drop(typename Cells::iterator entry) {
    Cell& cell = entry->second;
    const Deadline expiry = earlier(left_expiry(cell), right_expiry(cell));
    if (!expiry) return cells_.erase(entry);
    this->book(cell.timers, TimeDomain::event, expiry, [&] { return entry->first; });
  }

  Interval interval_;
  KeyOf key_of_;
  Join join_;
  Cells cells_;
};

}  // namespace flow
