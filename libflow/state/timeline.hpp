#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "messages/timestamp.hpp"

namespace flow {

/// Items in order of time, and those of one time in the order of their adding. The first takes no allocation: in a join
/// on an id, that is all there is.
template <class Item>
class Timeline {
 public:
  bool empty() const { return !first_; }
  /// It must not be empty.
  Timestamp earliest() const { return first_->first; }

  void add(Timestamp time, Item item) {
    if (!first_) {
      first_.emplace(time, std::move(item));
      return;
    }
    if (!rest_) rest_ = std::make_unique<Rest>();
    if (time >= earliest()) {
      rest_->emplace_hint(rest_->end(), time, std::move(item));
    } else {
      rest_->emplace_hint(rest_->begin(), std::move(*first_));
      first_.emplace(time, std::move(item));
    }
  }

  void drop_earliest() {
    if (!rest_) return first_.reset();
    first_.emplace(std::move(*rest_->begin()));
    rest_->erase(rest_->begin());
    if (rest_->empty()) rest_.reset();
  }

  /// Calls `visit(time, item)`. Both bounds are included.
  void for_each_between(Timestamp from, Timestamp to, auto visit) const {
    if (first_ && from <= earliest() && earliest() <= to) visit(first_->first, first_->second);
    if (!rest_) return;
    for (auto next = rest_->lower_bound(from); next != rest_->end() && next->first <= to; ++next) {
      visit(next->first, next->second);
    }
  }

 private:
  using Rest = std::multimap<Timestamp, Item>;

  std::optional<std::pair<Timestamp, Item>> first_;
  /// Null or not empty.
  std::unique_ptr<Rest> rest_;
};

}  // namespace flow
