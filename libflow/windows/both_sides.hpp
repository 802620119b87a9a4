#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include <boost/container/vector.hpp>

#include "libflow/operators/either.hpp"
#include "libflow/windows/aggregates.hpp"

namespace flow {

/// A sequence that takes no allocation for its first item: in a join on an id, that is all there is.
template <class T>
class MostlyOne {
 public:
  std::span<const T> items() const {
    return all_.empty() ? std::span(&first_, has_first_ ? 1 : 0) : std::span(all_.data(), all_.size());
  }

  void add(const T& item) {
    if (!std::exchange(has_first_, true)) {
      first_ = item;
      return;
    }
    if (all_.empty()) all_.push_back(std::move(first_));
    all_.push_back(item);
    // A thousand of these may grow side by side, which is more than the processor's own prefetcher follows.
    __builtin_prefetch(all_.data() + std::min(all_.size() + 4, all_.capacity()), 1);
  }

 private:
  bool has_first_ = false;
  T first_{};
  /// Every item, once there are two.
  boost::container::vector<T> all_;

  BOOST_DESCRIBE_CLASS(MostlyOne, (), (), (), (has_first_, first_, all_))
};

/// The accumulator of window joins and co-groups: one key's records from each stream.
template <class Left, class Right>
struct BothSides {
  MostlyOne<Left> left;
  MostlyOne<Right> right;

  void add(const Either<Left, Right>& record) {
    if (record.left) {
      left.add(*record.left);
    } else {
      right.add(*record.right);
    }
  }

  void merge(const BothSides& later) {
    for (const Left& record : later.left.items()) left.add(record);
    for (const Right& record : later.right.items()) right.add(record);
  }

  std::size_t size() const { return left.items().size() + right.items().size(); }
  std::pair<std::span<const Left>, std::span<const Right>> result() const { return {left.items(), right.items()}; }

  BOOST_DESCRIBE_CLASS(BothSides, (), (left, right), (), ())
};

template <class Left, class Right>
inline constexpr bool keeps_records<aggregates::SelfAccumulating<BothSides<Left, Right>>> = true;

}  // namespace flow
