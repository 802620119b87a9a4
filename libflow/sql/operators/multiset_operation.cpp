#include <algorithm>
#include <array>

#include "libflow/sql/binder/join_kind.hpp"
#include "libflow/sql/operators/aggregation.hpp"
#include "libflow/sql/operators/keyed_operator.hpp"

namespace flow::sql {
namespace {

/// Each row that comes or goes adds at most one copy to the result, or takes one back.
class MultisetOperation {
 public:
  /// How often each side has the row.
  using State = std::array<Int, 2>;

  MultisetOperation(bool intersects, const OperatorContext&) : intersects_(intersects) {}

  static void prepare(RowView&) {}
  static bool is_empty(const State& counts) { return counts == State(); }

  bool take(State& counts, const Turn& turn, const Record<RowRef>& record) const {
    const Int before = copies(counts);
    Int& count = counts[turn.input.side()];
    // A row that has expired takes nothing back.
    count = adds(turn.input.batch().change(record.value.row)) ? count + 1 : std::max<Int>(count - 1, 0);
    if (const Int after = copies(counts); after != before)
      turn.emit(turn.key, after > before ? Change::insert : Change::remove, Timestamp::min(), record.origin);
    return true;
  }

 private:
  Int copies(const State& counts) const {
    return intersects_ ? std::ranges::min(counts) : std::max<Int>(counts[left_side] - counts[right_side], 0);
  }

  bool intersects_;
};

}  // namespace

OperatorFactory multiset_operation(KeyedSetup keyed, bool intersects) {
  return operator_factory<KeyedOperator<MultisetOperation>>(std::move(keyed), intersects);
}

}  // namespace flow::sql
