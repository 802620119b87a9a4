#include "libflow/sql/operators/aggregation.hpp"
#include "libflow/sql/operators/keyed_operator.hpp"

namespace flow::sql {
namespace {

struct Group {
  std::int64_t rows = 0;
  Totals totals;
};
BOOST_DESCRIBE_STRUCT(Group, (), (rows, totals))

/// What both kinds of GROUP BY have in common.
class Grouping {
 public:
  using State = Group;

  Grouping(const GroupAggregation& settings, const OperatorContext& context)
      : aggregator_(settings.calls, settings.input_updates, Surroundings::of(context)) {}

  void prepare(RowView& input) { aggregator_.prepare(input.batch(), input.rows()); }
  static bool is_empty(const Group& group) { return group.rows <= 0; }

 protected:
  void apply(Group& group, const Turn& turn, std::uint32_t row) {
    if (adds(turn.input.batch().change(row))) {
      aggregator_.add(row, group.totals);
      ++group.rows;
    } else if (group.rows > 0) {  // The group may have expired.
      aggregator_.retract(row, group.totals);
      --group.rows;
    }
  }

  Aggregator aggregator_;
};

class UpdatingGrouping : public Grouping {
 public:
  using Grouping::Grouping;

  bool take(Group& group, const Turn& turn, const Record<RowRef>& record) {
    const bool had_row = encode_result(group, before_);
    apply(group, turn, record.value.row);
    const bool has_row = encode_result(group, after_);
    const auto emit = [&](Text results, Change change) {
      decode_row(results, turn.out, decode_row(turn.key, turn.out));
      turn.out.commit(Timestamp::min(), record.origin, change);
    };
    if (had_row && has_row && before_ == after_) return true;
    if (had_row) emit(before_, has_row ? Change::update_before : Change::remove);
    if (has_row) emit(after_, had_row ? Change::update_after : Change::insert);
    return true;
  }

 private:
  bool encode_result(const Group& group, std::string& out) const {
    out.clear();
    if (group.rows > 0) aggregator_.encode_results(group.totals, out);
    return group.rows > 0;
  }

  std::string before_;
  std::string after_;
};

class FinalGrouping : public Grouping {
 public:
  using Grouping::Grouping;

  bool take(Group& group, const Turn& turn, const Record<RowRef>& record) {
    apply(group, turn, record.value.row);
    return true;
  }

  static Deadline due(const Group&) { return Timestamp::max(); }

  void fire(Group& group, const Turn& turn) {
    aggregator_.append_results(group.totals, turn.out, decode_row(turn.key, turn.out));
    turn.out.commit(Timestamp::min());
    group.rows = 0;
  }
};

}  // namespace

OperatorFactory group_aggregation(KeyedSetup keyed, GroupAggregation aggregation) {
  if (!aggregation.final_only) {
    return operator_factory<KeyedOperator<UpdatingGrouping>>(std::move(keyed), std::move(aggregation));
  }
  return operator_factory<KeyedOperator<FinalGrouping>>(std::move(keyed), std::move(aggregation));
}

}  // namespace flow::sql
