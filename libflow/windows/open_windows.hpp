#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include <boost/container/options.hpp>
#include <boost/container/vector.hpp>

#include "libflow/types/prefetch.hpp"
#include "libflow/windows/window.hpp"

namespace flow {

/// One key's windows, by their ends, which all differ. Most keys have one, which takes no allocation. The others lie
/// side by side in sorted runs, since each node of a tree would be another wait for memory. Runs are short, so that
/// adding to one stays cheap however many windows there are.
///
/// `Pane` has a member `window`, which may change as long as the order stays. Adding a pane may move any
/// other, and erasing one moves only later ones.
template <class Pane>
class OpenWindows {
 public:
  bool empty() const { return !single_ && latest_.empty(); }

  /// The first whose end is `end` or later, or null.
  Pane* ending_from(Timestamp end) {
    Pane* found = single_ && end_of(*single_) >= end ? &*single_ : nullptr;
    if (latest_.empty()) [[likely]]
      return found;
    Panes& panes = run_for(end);
    const auto other = place_in(panes, end);
    return other != panes.end() && (found == nullptr || end_of(*other) < end_of(*found)) ? &*other : found;
  }

  Pane& insert(Pane&& pane) { return single_ ? insert_in_run(std::move(pane)) : single_.emplace(std::move(pane)); }

  void erase(const Pane& pane) { single_ && &pane == &*single_ ? single_.reset() : erase_from_run(pane); }

  /// In no set order.
  void for_each(auto visit) const {
    if (single_) visit(*single_);
    std::ranges::for_each(latest_, visit);
    if (!earlier_) return;
    for (const Run& run : *earlier_) std::ranges::for_each(run.panes, visit);
  }

  bool prefetch_owned() const {
    if (latest_.empty()) return false;
    for (const Pane& pane : latest_) prefetch_bytes(&pane.window.end, 1);
    return true;
  }

 private:
  static constexpr std::size_t longest_run = 32;

  /// Two words, where a standard vector takes three.
  using Panes =
      boost::container::vector<Pane, void,
                               boost::container::vector_options_t<boost::container::stored_size<std::uint16_t>>>;

  struct Run {
    /// No change to them alters the order of the runs.
    mutable Panes panes;
  };

  struct ByLastEnd {
    using is_transparent = void;
    static Timestamp rank(Timestamp end) { return end; }
    static Timestamp rank(const Run& run) { return end_of(run.panes.back()); }
    static bool operator()(const auto& one, const auto& other) { return rank(one) < rank(other); }
  };

  static Timestamp end_of(const Pane& pane) { return pane.window.end; }
  static auto place_in(Panes& panes, Timestamp end) {
    return std::ranges::lower_bound(panes, end, {}, [](const Pane& pane) { return end_of(pane); });
  }

  /// The first that reaches `end`, or else the last.
  Panes& run_for(Timestamp end) {
    if (!earlier_ || end >= end_of(latest_.front())) return latest_;
    const auto run = earlier_->lower_bound(end);
    return run == earlier_->end() ? latest_ : run->panes;
  }

  [[gnu::noinline]] Pane& insert_in_run(Pane&& pane) {
    const Timestamp end = end_of(pane);
    if (Panes& full = run_for(end); full.size() == longest_run) split(full);
    Panes& panes = run_for(end);
    return *panes.insert(place_in(panes, end), std::move(pane));
  }

  void split(Panes& panes) {
    const auto middle = panes.begin() + longest_run / 2;
    Run first_half{Panes(std::make_move_iterator(panes.begin()), std::make_move_iterator(middle))};
    panes.erase(panes.begin(), middle);
    if (!earlier_) earlier_ = std::make_unique<std::set<Run, ByLastEnd>>();
    earlier_->insert(std::move(first_half));
  }

  [[gnu::noinline]] void erase_from_run(const Pane& pane) {
    Panes& panes = run_for(end_of(pane));
    if (panes.size() > 1) {
      panes.erase(panes.begin() + (&pane - panes.data()));
      return;
    }
    if (&panes != &latest_) {
      earlier_->erase(earlier_->find(end_of(pane)));
    } else {
      latest_ = earlier_ ? std::move(earlier_->extract(std::prev(earlier_->end())).value().panes) : Panes();
    }
    if (earlier_ && earlier_->empty()) earlier_.reset();
  }

  std::optional<Pane> single_;
  /// The last run. It is empty only if there is no other.
  Panes latest_;
  /// Null or not empty, and none of its runs is empty.
  std::unique_ptr<std::set<Run, ByLastEnd>> earlier_;
};

}  // namespace flow
