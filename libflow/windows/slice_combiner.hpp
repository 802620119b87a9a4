#pragma once

#include <map>
#include <memory>

#include "libflow/runtime/partitioner.hpp"
#include "libflow/state/key_lookahead.hpp"
#include "libflow/windows/aggregates.hpp"
#include "libflow/windows/recent_slices.hpp"
#include "libflow/windows/window_grid.hpp"

namespace flow {

/// Some of one key's records in one slice, already summed up. It travels as a record with the slice's start as time.
template <class Key, class Accumulator>
struct Partial {
  CompactKey<Key> key{};
  Accumulator total{};

  BOOST_DESCRIBE_CLASS(Partial, (), (key, total), (), ())
};

/// Partitions by key, but first sums up the records of slices whose windows cannot have fired, so that far fewer
/// cross to other subtasks. Where keys seldom repeat that does not pay, and it stands aside for a while.
template <class T, class KeyOf, OrderBlind<T> Aggregate>
class SliceCombiner final : public Partitioner {
  using Key = KeyType<KeyOf, T>;
  using Accumulator = AccumulatorOf<Aggregate, T>;
  using Table = DenseKeyMap<CompactKey<Key>, Accumulator>;
  using Sum = Partial<Key, Accumulator>;

 public:
  SliceCombiner(std::shared_ptr<const WindowGrid> grid, KeyOf key_of, Aggregate aggregate)
      : grid_(std::move(grid)), key_of_(std::move(key_of)), aggregate_(std::move(aggregate)) {}

  void scatter(Batch& batch, std::span<const BatchPtr> targets) override {
    const bool combining = watermark_ != Timestamp::max() && records_to_pass_ == 0;
    if (!combining) records_to_pass_ -= std::min<std::uint64_t>(records_to_pass_, batch.size());
    const auto pass = [&](Record<T>& record) { send(record, targets); };
    KeyLookahead lookahead(
        typed<T>(batch).records(), recent_.outgrow_caches([](const Slice& slice) { return slice.table.size(); }),
        [this](const Record<T>& record) { return KeyHasher()(std::invoke(key_of_, record.value)); },
        [this](const Record<T>& record) {
          Slice* slice = recent_.find(record.time);
          return slice == nullptr ? nullptr : &slice->table;
        });
    const auto take = [&](Record<T>& record) {
      if (!combine(record, lookahead.hash_of(record))) [[unlikely]]
        send(record, targets);
    };
    const auto before_mark = [&](Timestamp watermark) {
      watermark_ = std::max(watermark_, watermark);
      // Sent first: a partial sum that arrived after its watermark would be late.
      if (watermark >= next_due_) send_partials(watermark, targets);
    };
    combining ? for_each_routed<T>(batch, targets, take, before_mark)
              : for_each_routed<T>(batch, targets, pass, before_mark);
    if (entries_ >= most_entries || key_bytes_ >= most_key_bytes) release(targets);
  }

  void release(std::span<const BatchPtr> targets) override { send_partials(Timestamp::max(), targets); }
  void assume_watermark(Timestamp watermark) override {
    watermark_ = std::max(watermark_, watermark);
    recent_.forget();
  }
  std::optional<std::string> key_at(Batch& batch, std::uint32_t position) override {
    return key_text_at<T>(batch, position, key_of_);
  }

 private:
  static constexpr std::size_t most_entries = 1 << 18;
  static constexpr std::size_t most_key_bytes = 16 << 20;
  /// Combining pays from about this many records for each partial.
  static constexpr std::uint64_t worthwhile_ratio = 4;
  static constexpr std::uint64_t partials_in_a_sample = 1 << 12;
  static constexpr std::size_t many_partials = 1 << 12;

  struct Slice {
    Table table;
    std::uint64_t records = 0;
  };

  bool combine(const Record<T>& record, std::uint64_t hash) {
    Slice* slice = recent_.find(record.time);
    if (slice == nullptr) [[unlikely]]
      slice = open_slice_at(record.time);
    if (slice == nullptr) [[unlikely]]
      return false;
    ++slice->records;
    const auto& key = std::invoke(key_of_, record.value);
    if (const auto entry = slice->table.find(key, hash); entry != slice->table.end()) [[likely]] {
      aggregate_.add(entry->second, record.value);
    } else {
      start_entry(slice->table, key, hash, record.value);
    }
    return true;
  }

  [[gnu::noinline]] void start_entry(Table& table, const auto& key, std::uint64_t hash, const T& value) {
    const auto entry = table.add(key, hash, [&] { return aggregate_.start(value); });
    key_bytes_ += heap_bytes(entry->first) + heap_bytes(entry->second);
    ++entries_;
  }

  [[gnu::noinline]] Slice* open_slice_at(Timestamp time) {
    const WindowGrid::Placement place = grid_->place(time);
    if (place.in_gap || place.first.last() <= watermark_) return nullptr;
    auto [entry, fresh] = slices_.try_emplace(place.slice.start);
    if (fresh) entry->second.table.swap(spare_);
    next_due_ = std::min(next_due_, place.first.last());
    return recent_.remember(time, place.slice, entry->second);
  }

  void send(Record<T>& record, std::span<const BatchPtr> targets) {
    hand_over(record, target_for(std::invoke(key_of_, std::as_const(record.value)), targets));
  }

  [[gnu::noinline]] void send_partials(Timestamp watermark, std::span<const BatchPtr> targets) {
    recent_.forget();
    next_due_ = Timestamp::max();
    for (auto entry = slices_.begin(); entry != slices_.end(); entry = slices_.erase(entry)) {
      auto& [start, slice] = *entry;
      if (const Timestamp due = grid_->place(start).first.last(); due > watermark) {
        next_due_ = due;
        break;
      }
      send_partials_of(start, slice, targets);
      retire(slice);
    }
  }

  void send_partials_of(Timestamp start, Slice& slice, std::span<const BatchPtr> targets) {
    const auto partials_for = [](Batch& target) -> auto& { return typed<Sum>(target.partials(make_batch<Sum>)); };
    const std::size_t keys = std::max<std::size_t>(slice.table.size(), 1);
    if (const std::size_t each = keys / targets.size(); each >= many_partials) {
      for (const BatchPtr& target : targets) partials_for(*target).make_room_for(each + each / 16);
    }
    // No key has a count of its own, so each stands for an equal share of the records.
    const std::uint64_t share = slice.records / keys;
    auto left_over = static_cast<std::int64_t>(slice.records % keys);
    for (auto& [key, total] : slice.table) {
      key_bytes_ -= std::min(key_bytes_, heap_bytes(key) + heap_bytes(total));
      Batch& target = target_for(key, targets);
      target.count_combined(share + (left_over-- > 0 ? 1 : 0));
      TypedBatch<Sum>& partials = partials_for(target);
      Record<Sum>& partial = partials.slot();
      partial.value.key = key;
      partial.value.total = std::move(total);
      partial.time = start;
      partials.commit();
    }
  }

  void retire(Slice& slice) {
    entries_ -= slice.table.size();
    sampled_records_ += slice.records;
    sampled_partials_ += slice.table.size();
    if (sampled_partials_ >= partials_in_a_sample) {
      if (sampled_records_ < worthwhile_ratio * sampled_partials_) records_to_pass_ += 32 * sampled_records_;
      sampled_records_ = sampled_partials_ = 0;
    }
    if (is_sparse(slice.table)) return;
    slice.table.clear();
    spare_.swap(slice.table);
  }

  static Batch& target_for(const auto& key, std::span<const BatchPtr> targets) {
    return *targets[subtask_of(key_group_of(key), static_cast<std::uint32_t>(targets.size()))];
  }

  std::shared_ptr<const WindowGrid> grid_;
  KeyOf key_of_;
  Aggregate aggregate_;

  /// The receivers' watermarks are no higher.
  Timestamp watermark_ = Timestamp::min();
  Timestamp next_due_ = Timestamp::max();

  /// By their starts.
  std::map<Timestamp, Slice> slices_;
  RecentSlices<Slice> recent_;
  Table spare_;
  std::size_t entries_ = 0;
  std::size_t key_bytes_ = 0;

  std::uint64_t sampled_records_ = 0;
  std::uint64_t sampled_partials_ = 0;
  std::uint64_t records_to_pass_ = 0;
};

}  // namespace flow
