#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "libflow/windows/window.hpp"

namespace flow {

/// One key's windows, by their ends. Most keys have one, which takes no allocation.
/// `Pane` has a member `window`.
template <class Pane>
class OpenWindows {
 public:
  bool empty() const { return !single_ && !rest_; }

  /// The first whose end is `end` or later, or null.
  Pane* ending_from(Timestamp end) {
    Pane* found = single_ && single_->window.end >= end ? &*single_ : nullptr;
    if (!rest_) [[likely]]
      return found;
    const auto other = rest_->lower_bound(end);
    return other != rest_->end() && (found == nullptr || other->first < found->window.end) ? &other->second : found;
  }

  Pane& insert(Pane&& pane) {
    if (!single_) return single_.emplace(std::move(pane));
    if (!rest_) rest_ = std::make_unique<std::map<Timestamp, Pane>>();
    return rest_->emplace(pane.window.end, std::move(pane)).first->second;
  }

  void erase(const Pane& pane) {
    if (single_ && &pane == &*single_) {
      single_.reset();
    } else if (rest_->erase(Timestamp(pane.window.end)); rest_->empty()) {
      rest_.reset();
    }
  }

  Pane& reshape(Pane& pane, const Window& window) {
    if (single_ && &pane == &*single_) {
      pane.window = window;
      return pane;
    }
    Pane moved = std::move(pane);
    erase(pane);  // NOLINT(bugprone-use-after-move): it goes by the address and the window, which a move leaves
    moved.window = window;
    return insert(std::move(moved));
  }

  void for_each(auto visit) const {
    if (single_) visit(*single_);
    if (!rest_) return;
    for (const auto& [end, pane] : *rest_) visit(pane);
  }

 private:
  std::optional<Pane> single_;
  std::unique_ptr<std::map<Timestamp, Pane>> rest_;
};

}  // namespace flow
