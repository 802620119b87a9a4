#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "libflow/operators/collector.hpp"
#include "libflow/operators/either.hpp"
#include "libflow/operators/timed_operator.hpp"
#include "libflow/state/timeline.hpp"
#include "libflow/windows/cross_join.hpp"

namespace flow {

/// Bounds on a right record's time less a left record's, both included.
struct Interval {
  Duration lower{};
  Duration upper{};

  [[nodiscard]] Interval lower_exclusive() const { return {lower + Duration(1), upper}; }
  [[nodiscard]] Interval upper_exclusive() const { return {lower, upper - Duration(1)}; }
};

/// For `interval_join`. Throws an `Error` if `lower` is above `upper`.
inline Interval between(Duration lower, Duration upper) {
  if (lower > upper) throw Error("between(lower, upper) needs a lower bound that is not above the upper one");
  return {lower, upper};
}

/// Pairs each record with the other side's records of its key whose times are near enough, and keeps it for as long
/// as a partner can still come. `join(left, right, collector)` makes the output. Port 1 takes the late records.
template <class Left, class Right, class Out, class KeyOf, class Join>
class IntervalJoinOperator final : public TimedOperator<IntervalJoinOperator<Left, Right, Out, KeyOf, Join>, EntryId> {
  using In = Either<Left, Right>;
  using Key = KeyType<KeyOf, In>;
  using Base = TimedOperator<IntervalJoinOperator, EntryId>;
  friend Base;

 public:
  IntervalJoinOperator(const OperatorSetup& setup, Interval interval, KeyOf key_of, Join join)
      : Base(setup),
        interval_(interval),
        key_of_(std::move(key_of)),
        join_(std::move(join)),
        cells_(this->own_hasher()) {}

  Progress process(Input& input) override {
    const auto hash_of = [this](const Record<In>& record) {
      return cells_.hash_of(std::invoke(key_of_, record.value));
    };
    return this->template take<In>(input, hash_of, [this](Record<In>& record, std::uint64_t hash) {
      if (record.time < this->clocks_.watermark) return this->set_aside_as_late(std::move(record));
      const auto entry =
          cells_.find_or_add(std::invoke(key_of_, std::as_const(record.value)), hash, [] { return Cell(); });
      Cell& cell = entry->second;
      const Timestamp time = record.time;
      if (auto& left = record.value.left) {
        pair_with(cell.right, time + interval_.lower, time + interval_.upper, *left, record,
                  [this](const Left& own, const Right& partner, Collector<Out>& out) { join_(own, partner, out); });
        cell.left.add(time, std::move(*left));
      } else {
        auto& right = record.value.right;
        pair_with(cell.left, time - interval_.upper, time - interval_.lower, *right, record,
                  [this](const Right& own, const Left& partner, Collector<Out>& out) { join_(partner, own, out); });
        cell.right.add(time, std::move(*right));
      }
      book_or_drop(entry);
    });
  }

  StateShape state_shape() const override {
    return keyed_shape<Key, std::multimap<Timestamp, Left>, std::multimap<Timestamp, Right>>("an interval join");
  }

  void save(const CheckpointOrder&, Snapshot& snapshot) override {
    Listed<Left> lefts;
    Listed<Right> rights;
    for (const auto& [key, cell] : cells_) snapshot.add(key, list_in(lefts, cell.left), list_in(rights, cell.right));
  }

  void restore_entry(Deserializer& entries) override {
    const auto entry = cells_.find_or_add(entries.read<Key>(), [] { return Cell(); });
    for (auto& [time, left] : entries.read<Listed<Left>>()) entry->second.left.add(time, std::move(left));
    for (auto& [time, right] : entries.read<Listed<Right>>()) entry->second.right.add(time, std::move(right));
    book_or_drop(entry);
  }

 private:
  struct Cell {
    Timeline<Left> left;
    Timeline<Right> right;
    Timers timers;
  };
  using Cells = DenseKeyMap<Key, Cell>;

  /// It has the binary form of a multimap.
  template <class Item>
  using Listed = std::vector<std::pair<Timestamp, Item>>;

  template <class Item>
  static const Listed<Item>& list_in(Listed<Item>& list, const Timeline<Item>& items) {
    list.clear();
    items.for_each_between(Timestamp::min(), Timestamp::max(),
                           [&](Timestamp time, const Item& item) { list.emplace_back(time, item); });
    return list;
  }

  template <class Partner>
  using Waiting = std::vector<std::pair<Timestamp, const Partner*>>;

  /// Calls `emit(own, partner, collector)` for each partner between these times. `own` is the record's value.
  template <class Partner, class Own, class Emit>
  void pair_with(const Timeline<Partner>& partners, Timestamp first, Timestamp last, const Own& own,
                 const Record<In>& record, Emit emit) {
    Waiting<Partner> waiting;
    std::size_t made = 0;
    partners.for_each_between(first, last, [&](Timestamp time, const Partner& partner) {
      if (has_room_after(made++)) [[likely]] {
        Collector<Out> out = collector_at(std::max(record.time, time), record.origin);
        emit(own, partner, out);
      } else {
        waiting.emplace_back(std::max(record.time, time), &partner);
      }
    });
    if (!waiting.empty()) [[unlikely]]
      pair_in_steps(std::move(waiting), own, record.origin, emit);
  }

  /// The partners stay where they are, since the operator is not called again until this is done.
  template <class Partner, class Own, class Emit>
  [[gnu::noinline]] void pair_in_steps(Waiting<Partner> waiting, const Own& own, Origin origin, Emit emit) {
    this->outputs_.defer([this, waiting = std::move(waiting), own, origin, emit, next = std::size_t{0}] mutable {
      try {
        for (std::size_t made = 0; next < waiting.size() && has_room_after(made); ++made, ++next) {
          Collector<Out> out = collector_at(waiting[next].first, origin);
          emit(own, *waiting[next].second, out);
        }
      } catch (...) {
        throw current_error(origin);
      }
      return next == waiting.size();
    });
  }

  bool has_room_after(std::size_t pairs) { return pairs < most_pairs_in_a_call && !this->outputs_[0].full(); }

  Collector<Out> collector_at(Timestamp time, Origin origin) {
    return {this->outputs_, typed<Out>(this->outputs_[0]), time, origin};
  }

  Deadline left_expiry(const Cell& cell) const {
    if (cell.left.empty()) return never;
    return cell.left.earliest() + std::max(interval_.upper, Duration(0));
  }

  Deadline right_expiry(const Cell& cell) const {
    if (cell.right.empty()) return never;
    return cell.right.earliest() - std::min(interval_.lower, Duration(0));
  }

  Cells& table() { return cells_; }

  void on_due(typename Cells::Found entry, Cell& cell, Timer) {
    const Timestamp watermark = this->clocks_.watermark;
    while (left_expiry(cell) <= watermark) cell.left.drop_earliest();
    while (right_expiry(cell) <= watermark) cell.right.drop_earliest();
    book_or_drop(entry);
  }

  void book_or_drop(typename Cells::Found entry) {
    Cell& cell = entry->second;
    const Deadline expiry = earlier(left_expiry(cell), right_expiry(cell));
    if (!expiry) return cells_.erase(entry);
    this->book(cell.timers, TimeDomain::event, expiry, [&] { return entry.id(); });
  }

  Interval interval_;
  KeyOf key_of_;
  Join join_;
  Cells cells_;
};

}  // namespace flow
