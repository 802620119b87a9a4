// Operators that keep one row for each key.

#include "libflow/sql/operators/keyed_operator.hpp"
#include "libflow/sql/operators/ranking.hpp"
#include "libflow/types/prefetch.hpp"

namespace flow::sql {
namespace {

struct Leader {
  bool exists = false;
  std::string sort_key;
  std::string row;
};
BOOST_DESCRIBE_STRUCT(Leader, (), (exists, sort_key, row))

class TopOne {
 public:
  using State = Leader;

  TopOne(const Ranking& ranking, const OperatorContext&) : ranking_(ranking), sort_keys_(ranking.order) {}

  static void prepare(RowView&) {}
  static bool is_empty(const Leader& leader) { return !leader.exists; }

  /// A short row lies in its cell.
  bool looks_ahead() const { return has_long_rows_; }
  static void expect(const Leader& leader, std::uint32_t) { prefetch_bytes(leader.row.data(), leader.row.size()); }
  static void prefetch_expected() {}

  bool take(Leader& leader, const Turn& turn, const Record<RowRef>& record) {
    const Text sort_key = sort_keys_.of(turn.input.batch(), record.value.row);
    if (std::exchange(leader.exists, true) && !ranking_.overtakes(sort_key, leader.sort_key)) return true;
    leader.sort_key = sort_key;
    leader.row = turn.input.kept(record.value.row);
    has_long_rows_ |= leader.row.size() > std::string().capacity();
    return true;
  }

  static std::optional<Text> result(const Leader& leader, std::string& scratch) {
    return leader.exists ? std::optional<Text>(scratch = leader.row) : std::nullopt;
  }

  static void emit_result(const Turn& turn, Text row, Change change, Origin origin) {
    turn.emit(row, change, Timestamp::min(), origin);
  }

 private:
  Ranking ranking_;
  SortKeys sort_keys_;
  bool has_long_rows_ = false;
};

struct First {
  enum class Stage : std::uint8_t { unseen, waiting, emitted };

  Stage stage = Stage::unseen;
  Timestamp time;
  /// While it waits.
  std::string row;
};
BOOST_DESCRIBE_STRUCT(First, (), (stage, time, row))

class FirstRow {
 public:
  using State = First;

  FirstRow(bool timed, const OperatorContext&) : timed_(timed) {}

  static void prepare(RowView&) {}
  static bool is_empty(const First& first) { return first.stage == First::Stage::unseen; }
  /// A duplicate does not, so a busy key gives one row for each TTL.
  static bool renews(const First& first) { return is_empty(first); }

  bool take(First& first, const Turn& turn, const Record<RowRef>& record) const {
    if (!is_empty(first) && first.time <= record.time) return true;
    if (!timed_) {
      turn.emit(turn.input.kept(record.value.row), Change::insert, record.time, record.origin);
      first = {First::Stage::emitted, record.time, {}};
      return true;
    }
    if (record.time <= turn.watermark || first.stage == First::Stage::emitted) return false;
    first = {First::Stage::waiting, record.time, std::string(turn.input.kept(record.value.row))};
    return true;
  }

  static Deadline due(const First& first) { return first.stage == First::Stage::waiting ? first.time : never; }

  static void fire(First& first, const Turn& turn) {
    turn.emit(first.row, Change::insert, first.time);
    first.stage = First::Stage::emitted;
    std::string().swap(first.row);
  }

 private:
  bool timed_;
};

}  // namespace

OperatorFactory top_one(KeyedSetup keyed, Ranking ranking) {
  return operator_factory<KeyedOperator<TopOne>>(std::move(keyed), std::move(ranking));
}

OperatorFactory first_row(KeyedSetup keyed) {
  const bool timed = keyed.inlets.front().time.has_value();
  keyed.lag = tie_lag;
  return operator_factory<KeyedOperator<FirstRow>>(std::move(keyed), timed);
}

}  // namespace flow::sql
