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
      : aggregator_(settings.calls, settings.input_updates ? Retraction::any : Retraction::none,
                    Surroundings::of(context)) {}

  void prepare(RowView& input) { aggregator_.prepare(input.batch(), input.rows()); }
  static bool is_empty(const Group& group) { return group.rows <= 0; }

  bool take(Group& group, const Turn& turn, const Record<RowRef>& record) {
    const std::uint32_t row = record.value.row;
    if (adds(turn.input.batch().change(row))) {
      aggregator_.add(row, group.totals);
      ++group.rows;
    } else if (group.rows > 0) {  // The group may have expired.
      aggregator_.retract(row, group.totals);
      --group.rows;
    }
    return true;
  }

 protected:
  Aggregator aggregator_;
};

class UpdatingGrouping : public Grouping {
 public:
  UpdatingGrouping(const GroupAggregation& settings, const OperatorContext& context)
      : Grouping(settings, context), has_distinct_(std::ranges::any_of(settings.calls, &AggregateCall::distinct)) {}

  /// A result for each row leaves DISTINCT no time to gather values.
  bool looks_ahead() const { return has_distinct_; }
  void expect(Group& group, std::uint32_t row) { expected_.push_back({&group.totals, row}); }
  void prefetch_expected() {
    aggregator_.prefetch(expected_);
    expected_.clear();
  }

  std::optional<Text> result(Group& group, std::string& scratch) const {
    if (is_empty(group)) return std::nullopt;
    scratch.clear();
    aggregator_.encode_results(group.totals, scratch);
    return scratch;
  }

  static void emit_result(const Turn& turn, Text result, Change change, Origin origin) {
    decode_row(result, turn.out, decode_row(turn.key, turn.out));
    turn.out.commit(Timestamp::min(), origin, change);
  }

 private:
  bool has_distinct_;
  std::vector<Addition> expected_;
};

class FinalGrouping : public Grouping {
 public:
  using Grouping::Grouping;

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
