#pragma once

#include <map>
#include <memory>
#include <optional>

#include "libflow/operators/collector.hpp"
#include "libflow/runtime/replay.hpp"
#include "libflow/windows/aggregates.hpp"
#include "libflow/windows/fired_slices.hpp"
#include "libflow/windows/pane_queue.hpp"
#include "libflow/windows/slice_combiner.hpp"

namespace flow {

/// In a checkpoint, says where one of a key's accumulators belongs, or what the next revision of its window is.
struct SliceEntry {
  enum class Kind : std::uint8_t { open, queued, fired, revision };

  Kind kind = Kind::open;
  /// Of a slice, only the start.
  Window window;
  std::uint32_t revision = 0;
};
BOOST_DESCRIBE_STRUCT(SliceEntry, (), (kind, window, revision))

/// Windows on a grid, fired by the watermark. A record updates one slice, and no key has a timer.
///
/// A slice is *open* until its first window fires. Where windows overlap, its accumulators then move to their keys'
/// pane queues for the windows still to come. With allowed lateness it is also kept among the fired slices.
/// `emit(key, firing, result, collector)` makes the output. Where no window can be revised, it may return
/// `Progress::more` to be called again. Port 1 takes the late records.
template <class T, class Out, class KeyOf, class Aggregate, class Emit>
class SliceWindowOperator final : public Operator {
  using Key = KeyType<KeyOf, T>;
  using Accumulator = AccumulatorOf<Aggregate, T>;
  using Table = DenseKeyMap<CompactKey<Key>, Accumulator>;
  using Queues = KeyMap<Key, PaneQueue<Accumulator>>;

 public:
  SliceWindowOperator(const OperatorSetup& setup, const std::shared_ptr<const WindowGrid>& grid, Lateness lateness,
                      KeyOf key_of, Aggregate aggregate, Emit emit)
      : Operator(setup),
        grid_(in_zone(grid, context_.options.time_zone)),
        lateness_(lateness),
        key_of_(std::move(key_of)),
        aggregate_(std::move(aggregate)),
        emit_(std::move(emit)),
        hasher_(KeyHasher::of(context_.task.vertex)),
        queues_(0, hasher_.next()),
        fired_(*grid_, lateness) {}

  Progress process(Input& input) override {
    if (const BatchPtr partials = input.batch.take_partials()) merge(*partials);
    auto lookahead = lookahead_over(input.records<T>(), key_of_, recent_.outgrow_caches(&Table::size));
    return replay<T>(*this, input, [&](Record<T>& record) {
      Table* table = open_slice_at(record.time);
      if (table == nullptr) [[unlikely]] {
        take_behind_watermark(record);
        return !outputs_.full();
      }
      const T& value = record.value;
      const std::uint64_t hash = lookahead.hash_of(record);
      const auto& key = std::invoke(key_of_, value);
      if (const auto entry = table->find(key, hash); entry != table->end()) [[likely]] {
        aggregate_.add(entry->second, value);
      } else {
        table->add(key, hash, [&] { return aggregate_.start(value); });
      }
      return true;
    });
  }

  Progress advance(Timestamp input_watermark) override {
    const Timestamp watermark = lateness_.effective(input_watermark);
    if (watermark >= next_due_ && !fire_until(watermark)) return Progress::more;
    watermark_ = watermark;
    outputs_.mark(watermark);
    return Progress::done;
  }

  Progress finish() override { return fire_until(Timestamp::max()) ? Progress::done : Progress::more; }

  std::optional<Timestamp> waiting_for() const override {
    const std::optional<Window> window = next_window();
    return window ? std::optional(window->last() + lateness_.lag()) : std::nullopt;
  }

  std::uint64_t open_windows() const override {
    std::uint64_t count = queues_.size();
    for (const auto& [slice, table] : open_) count += table.size();
    return count;
  }

  StateShape state_shape() const override {
    return keyed_shape<Key, SliceEntry, std::optional<Accumulator>>(grid_->describe() + lateness_.describe());
  }

  void save(const CheckpointOrder&, Snapshot& snapshot) override {
    const auto add = [&](const Key& key, SliceEntry::Kind kind, Timestamp slice, const Accumulator& total) {
      // Written as a present optional, without the copy.
      snapshot.add(key, SliceEntry{kind, {slice, slice}}, true, total);
    };
    for (auto& [slice, table] : open_) {
      for (const auto& entry : table) add(as_key(entry.first), SliceEntry::Kind::open, slice, entry.second);
    }
    for (const auto& entry : queues_) {
      entry.second.for_each(
          [&](Timestamp slice, const Accumulator& total) { add(entry.first, SliceEntry::Kind::queued, slice, total); });
    }
    for (auto& [slice, table] : fired_.slices()) {
      for (const auto& entry : table) add(as_key(entry.first), SliceEntry::Kind::fired, slice, entry.second);
    }
    for (const auto& [window, revisions] : fired_.revisions()) {
      for (const auto& [key, next] : revisions)
        snapshot.add(key, SliceEntry{SliceEntry::Kind::revision, window, next}, false);
    }
  }

  void restore_entry(Deserializer& entries) override {
    const auto key = entries.read<Key>();
    const auto [kind, window, revision] = entries.read<SliceEntry>();
    auto total = entries.read<std::optional<Accumulator>>();
    const auto add_to = [&](Table& table) { table.find_or_add(key, [&] { return std::move(*total); }); };
    switch (kind) {
      case SliceEntry::Kind::open: add_to(*open_slice_at(window.start)); return;
      case SliceEntry::Kind::queued: enqueue(key, window.start, std::move(*total)); break;
      case SliceEntry::Kind::fired: add_to(fired_.slices()[window.start]); break;
      case SliceEntry::Kind::revision: fired_.revisions()[window][key] = revision; return;
    }
    set_next_due();
  }

 private:
  /// A window whose keys are being emitted, which may take many calls.
  struct Sweep {
    Window window;
    typename Table::Iterator next_entry = {};
    typename Queues::iterator next_queue = {};
    /// That queue's total, while it is being emitted.
    std::optional<Accumulator> total = {};
  };

  template <class Item>
  auto lookahead_over(std::span<Record<Item>> records, const auto& key_of, bool wanted) {
    return KeyLookahead(
        records, wanted,
        [this, &key_of](const Record<Item>& record) { return hasher_(std::invoke(key_of, record.value)); },
        [this](const Record<Item>& record) { return recent_.find(record.time); });
  }

  /// It lasts until the next call.
  const Key& as_key(const CompactKey<Key>& stored) {
    if constexpr (std::same_as<Key, CompactKey<Key>>) {
      return stored;  // NOLINT(bugprone-return-const-ref-from-parameter): it lies in a table
    } else {
      return whole_key_.assign(stored.data(), stored.size());
    }
  }

  /// Null if the time's slice is not open.
  Table* open_slice_at(Timestamp time) {
    Table* table = recent_.find(time);
    return table != nullptr ? table : look_up_slice(time);
  }

  [[gnu::noinline]] Table* look_up_slice(Timestamp time) {
    const WindowGrid::Placement place = grid_->place(time);
    if (place.in_gap || place.first.last() <= watermark_) return nullptr;
    auto [slice, fresh] = open_.try_emplace(place.slice.start, hasher_);
    if (fresh && spare_) slice->second = *std::exchange(spare_, std::nullopt);
    next_due_ = std::min(next_due_, place.first.last());
    return recent_.remember(time, place.slice, slice->second);
  }

  void merge([[maybe_unused]] Batch& partials) {
    if constexpr (OrderBlind<Aggregate, T>) {
      using Sum = Partial<Key, Accumulator>;
      const std::span<Record<Sum>> records = typed<Sum>(partials).records();
      constexpr auto key_of = &Sum::key;
      auto lookahead = lookahead_over(records, key_of, true);
      for (Record<Sum>& record : records) {
        Table* table = open_slice_at(record.time);
        if (table == nullptr) throw Error("a partial sum arrived after its window had fired, which is a fault in flow");
        const std::uint64_t hash = lookahead.hash_of(record);
        if (const auto entry = table->find(record.value.key, hash); entry != table->end()) {
          aggregate_.merge(entry->second, record.value.total);
        } else {
          table->add(record.value.key, hash, [&] { return std::move(record.value.total); });
        }
      }
    }
  }

  [[gnu::noinline]] void take_behind_watermark(Record<T>& record) {
    const WindowGrid::Placement place = grid_->place(record.time);
    if (place.in_gap || lateness_.expired(place.last, watermark_)) {
      if (lateness_.is_late(record.time, watermark_)) set_aside_as_late(std::move(record));
      return;
    }
    const T& value = record.value;
    const Key key(std::invoke(key_of_, value));
    if (place.last.last() > watermark_) enqueue(key, place.slice.start, aggregate_.start(value));
    if (lateness_.revisable_for() > Duration(0)) {
      fired_.revise(place, key, value, watermark_, aggregate_,
                    [&](const Firing& firing, const Accumulator& total) { emit(key, firing, total); });
    }
    set_next_due();
  }

  /// For a slice whose first window has fired, and whose last has not.
  void enqueue(const Key& key, Timestamp slice, Accumulator total) {
    queues_[key].add(pane_of(slice), std::move(total), aggregate_);
    next_overlapping_ = grid_->first_ending_after(watermark_ + Duration(1));
  }

  /// Slices whose windows all start together, as cumulating ones do, are never told apart again and so share a pane.
  Timestamp pane_of(Timestamp slice) const {
    const WindowGrid::Placement place = grid_->place(slice);
    return place.first.start == place.last.start ? place.first.start : slice;
  }

  /// Returns false if the output filled up first.
  [[gnu::noinline]] bool fire_until(Timestamp watermark) {
    recent_.forget();
    while (true) {
      if (!sweep_) {
        const std::optional<Window> window = next_window();
        if (!window || window->last() > watermark) break;
        start_sweep(*window);
      }
      if (!(grid_->overlaps() ? sweep_queues() : sweep_slice())) return false;
      sweep_.reset();
    }
    fired_.discard_expired(watermark);
    set_next_due();
    return true;
  }

  /// Windows without records are skipped.
  std::optional<Window> next_window() const {
    if (!queues_.empty()) return next_overlapping_;
    if (open_.empty()) return std::nullopt;
    return grid_->place(open_.begin()->first).first;
  }

  void set_next_due() {
    const std::optional<Window> window = next_window();
    next_due_ = std::min(window ? window->last() : Timestamp::max(), fired_.next_expiry());
  }

  void start_sweep(const Window& window) {
    sweep_ = {window};
    if (!grid_->overlaps()) {
      sweep_->next_entry = open_.begin()->second.begin();
      return;
    }
    while (!open_.empty() && open_.begin()->first < window.end) {
      auto& [slice, table] = *open_.begin();
      const bool kept = lateness_.revisable_for() > Duration(0);
      const Timestamp pane = pane_of(slice);
      for (auto& entry : table)
        queues_[as_key(entry.first)].add(pane, kept ? entry.second : std::move(entry.second), aggregate_);
      close_first_slice();
    }
    if (is_sparse(queues_)) queues_.rehash(0);
    sweep_->next_queue = queues_.begin();
    next_overlapping_ = grid_->after(window);
  }

  bool sweep_slice() {
    for (auto& entry = sweep_->next_entry; entry != open_.begin()->second.end(); ++entry) {
      if (outputs_.full() || !emit(as_key(entry->first), {sweep_->window}, entry->second)) return false;
    }
    close_first_slice();
    return true;
  }

  bool sweep_queues() {
    for (auto& next = sweep_->next_queue; next != queues_.end();) {
      if (outputs_.full()) return false;
      const Accumulator* only = next->second.only();
      if (only == nullptr && !sweep_->total) sweep_->total = next->second.total(aggregate_);
      if (!emit(next->first, {sweep_->window}, only != nullptr ? *only : *sweep_->total)) return false;
      sweep_->total.reset();
      const auto entry = next++;
      entry->second.drop_before(next_overlapping_.start);
      if (entry->second.empty()) queues_.erase(entry);
    }
    return true;
  }

  void close_first_slice() {
    auto slice = open_.extract(open_.begin());
    if (lateness_.revisable_for() > Duration(0)) {
      fired_.keep(slice.key(), std::move(slice.mapped()));
    } else if (!is_sparse(slice.mapped())) {
      // The next slice will likely have as many keys.
      spare_ = std::move(slice.mapped());
      spare_->clear();
    }
  }

  /// Returns whether it is done.
  bool emit(const Key& key, const Firing& firing, const Accumulator& total) {
    Collector<Out> out(outputs_, typed<Out>(outputs_[0]), firing.window.last(), Origin());
    const auto call = [&] { return emit_(key, firing, aggregate_.result(total), out); };
    if constexpr (std::same_as<decltype(call()), Progress>) {
      return call() == Progress::done;
    } else {
      call();
      return true;
    }
  }

  std::shared_ptr<const WindowGrid> grid_;
  Lateness lateness_;
  KeyOf key_of_;
  Aggregate aggregate_;
  Emit emit_;
  KeyHasher hasher_;
  std::string whole_key_;

  Timestamp watermark_ = Timestamp::min();
  /// A watermark below this has nothing to fire or discard.
  Timestamp next_due_ = Timestamp::max();
  std::optional<Sweep> sweep_;

  /// By their starts.
  std::map<Timestamp, Table> open_;
  std::optional<Table> spare_;
  RecentSlices<Table> recent_;

  Queues queues_;
  /// The next window to fire, while there are queues.
  Window next_overlapping_;

  FiredSlices<Key, Accumulator> fired_;
};

}  // namespace flow
