#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "libflow/types/footprint.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// One key's accumulators for the slices of the window that is sliding over them.
///
/// The total costs two merges, however many slices there are: the older panes form a stack of suffix totals, the newer
/// ones have one running total, and the stack is rebuilt when it runs out. Accumulators that hold collections are
/// merged afresh each time, since their suffix totals would take quadratic memory.
template <class Accumulator>
class PaneQueue {
 public:
  std::size_t size() const { return panes_.size() - head_; }
  bool empty() const { return size() == 0; }

  /// Merges `more` into the pane for that slice.
  template <class Aggregate>
  void add(Timestamp slice, Accumulator more, const Aggregate& aggregate) {
    if (empty() || panes_.back().slice < slice) {
      if (!suffix_totals_.empty()) merge_into(newer_total_, more, aggregate);
      panes_.push_back({slice, std::move(more)});
      return;
    }
    suffix_totals_.clear();
    const auto pane = std::ranges::lower_bound(panes_.begin() + head_, panes_.end(), slice, {}, &Pane::slice);
    if (pane->slice == slice) {
      aggregate.merge(pane->accumulator, more);
    } else {
      panes_.insert(pane, {slice, std::move(more)});
    }
  }

  void for_each(auto visit) const {
    for (const Pane& pane : std::span(panes_).subspan(head_)) visit(pane.slice, pane.accumulator);
  }

  void drop_before(Timestamp start) {
    for (; !empty() && panes_[head_].slice < start; ++head_) {
      if (!suffix_totals_.empty()) suffix_totals_.pop_back();
    }
  }

  /// The total without a copy, or null unless there is just one pane.
  const Accumulator* only() const { return size() == 1 ? &panes_.back().accumulator : nullptr; }

  /// The queue must not be empty.
  template <class Aggregate>
  Accumulator total(const Aggregate& aggregate) {
    if (suffix_totals_.empty()) {
      panes_.erase(panes_.begin(), panes_.begin() + std::exchange(head_, 0));
      if (panes_.size() <= few_panes || holds_collections(aggregate)) return merge_all(aggregate);
      rebuild_stack(aggregate);
    }
    Accumulator total = suffix_totals_.back();
    if (newer_total_) aggregate.merge(total, *newer_total_);
    return total;
  }

 private:
  struct Pane {
    Timestamp slice;
    Accumulator accumulator;
  };

  static constexpr std::size_t few_panes = 4;

  /// An aggregate may know better than its accumulator's type.
  bool holds_collections([[maybe_unused]] const auto& aggregate) const {
    if constexpr (requires { aggregate.holds_collection(panes_.front().accumulator); }) {
      return std::ranges::any_of(panes_,
                                 [&](const Pane& pane) { return aggregate.holds_collection(pane.accumulator); });
    } else {
      return holds_collection<Accumulator>();
    }
  }

  template <class Aggregate>
  static void merge_into(std::optional<Accumulator>& total, const Accumulator& more, const Aggregate& aggregate) {
    if (total) {
      aggregate.merge(*total, more);
    } else {
      total = more;
    }
  }

  template <class Aggregate>
  Accumulator merge_all(const Aggregate& aggregate) const {
    Accumulator total = panes_.front().accumulator;
    for (const Pane& pane : std::span(panes_).subspan(1)) aggregate.merge(total, pane.accumulator);
    return total;
  }

  template <class Aggregate>
  void rebuild_stack(const Aggregate& aggregate) {
    newer_total_.reset();
    for (auto pane = panes_.rbegin(); pane != panes_.rend(); ++pane) {
      Accumulator total = pane->accumulator;
      if (!suffix_totals_.empty()) aggregate.merge(total, suffix_totals_.back());
      suffix_totals_.push_back(std::move(total));
    }
  }

  /// In order of time. Those before `head_` have been dropped.
  std::vector<Pane> panes_;
  std::uint32_t head_ = 0;
  /// Its top is the total from `head_` to the last pane that was there at the rebuild.
  std::vector<Accumulator> suffix_totals_;
  /// The total of the panes added since. It means nothing while the stack is empty.
  std::optional<Accumulator> newer_total_;
};

}  // namespace flow
