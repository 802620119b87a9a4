#pragma once

#include <deque>
#include <optional>
#include <string>

#include "libflow/sql/operators/keyed_setup.hpp"

namespace flow::sql {

/// The entries that have had rows in the current mini-batch, in order, and the result that each showed before.
template <class Entry>
class HeldUpdates {
 public:
  struct Held {
    Entry entry;
    std::optional<std::string> shown;
    /// Of its latest row.
    Origin origin = {};
  };

  bool empty() const { return held_.empty(); }
  /// By the wall clock.
  Timestamp deadline() const { return empty() ? Timestamp::max() : deadline_; }

  /// Returns whether the mini-batch is full with this row.
  bool count_row(const MiniBatch& limits, Timestamp now) {
    if (rows_++ == 0) deadline_ = now + limits.latency;
    return rows_ == limits.rows;
  }

  /// The result stays where it is until it is taken.
  Held& add(Entry entry, std::optional<Text> shown) {
    return held_.emplace_back(entry, std::optional<std::string>(shown));
  }

  /// No row may come until all have been taken.
  Held take_first() {
    Held first = std::move(held_.front());
    held_.pop_front();
    rows_ = 0;
    return first;
  }

 private:
  std::deque<Held> held_;
  std::uint64_t rows_ = 0;
  Timestamp deadline_;
};

}  // namespace flow::sql
