#pragma once

#include <map>
#include <optional>
#include <utility>

#include "libflow/state/dense_key_map.hpp"
#include "libflow/windows/lateness.hpp"
#include "libflow/windows/pane_queue.hpp"
#include "libflow/windows/window_grid.hpp"

namespace flow {

/// The slices of windows that have fired, kept while a late record may still revise those windows.
template <class Key, class Accumulator>
class FiredSlices {
 public:
  using Table = DenseKeyMap<CompactKey<Key>, Accumulator>;

  FiredSlices(const WindowGrid& grid, Lateness lateness) : grid_(grid), lateness_(lateness) {}

  void keep(Timestamp slice, Table table) { slices_.emplace(slice, std::move(table)); }

  // For checkpoints.
  std::map<Timestamp, Table>& slices() { return slices_; }
  std::map<Window, KeyMap<Key, std::uint32_t>>& revisions() { return revisions_; }

  /// The watermark at which `discard_expired` has work.
  Timestamp next_expiry() const {
    return slices_.empty() ? Timestamp::max() : lateness_.expiry(grid_.place(slices_.begin()->first).last);
  }

  void discard_expired(Timestamp watermark) {
    while (!slices_.empty() && next_expiry() <= watermark) slices_.erase(slices_.begin());
    while (!revisions_.empty() && lateness_.expired(revisions_.begin()->first, watermark)) {
      revisions_.erase(revisions_.begin());
    }
  }

  /// Adds a record, and calls `emit(firing, total)` for each of its windows that has fired and has not expired.
  template <class T, class Aggregate, class Emit>
  void revise(const WindowGrid::Placement& place, const Key& key, const T& record, Timestamp watermark,
              const Aggregate& aggregate, Emit emit) {
    Table& table = slices_[place.slice.start];
    const auto entry = table.find(key);
    const bool slice_had_key = entry != table.end();
    if (slice_had_key) {
      aggregate.add(entry->second, record);
    } else {
      table.add(key, table.hash_of(key), [&] { return aggregate.start(record); });
    }

    Window window = place.first;
    if (lateness_.expired(window, watermark)) {
      window = grid_.first_ending_after(watermark - lateness_.allowed + Duration(1));
    }
    PaneQueue<Accumulator> panes;
    auto slice = slices_.lower_bound(window.start);
    for (; window.end <= place.last.end && window.last() <= watermark; window = grid_.after(window)) {
      panes.drop_before(window.start);
      for (; slice != slices_.end() && slice->first < window.end; ++slice) {
        const auto pane = slice->second.find(key);
        if (pane != slice->second.end()) panes.add(slice->first, pane->second, aggregate);
      }
      // Whatever a fired window held before this record has been emitted, as revision 0 at least.
      const bool had_row = slice_had_key || panes.size() > 1;
      std::uint32_t& next_revision = revisions_[window].try_emplace(key, had_row ? 1 : 0).first->second;
      emit(Firing{window, next_revision++, Timing::late}, panes.total(aggregate));
    }
  }

 private:
  const WindowGrid& grid_;
  Lateness lateness_;
  std::map<Timestamp, Table> slices_;
  /// The next revision, for only those keys that have had a late firing.
  std::map<Window, KeyMap<Key, std::uint32_t>> revisions_;
};

}  // namespace flow
