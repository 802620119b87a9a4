#include <set>

#include "libflow/sql/operators/keyed_operator.hpp"
#include "libflow/sql/operators/ranking.hpp"

namespace flow::sql {
namespace {

struct Leaders {
  using Others = std::multiset<std::pair<std::string, std::string>>;

  Top top;
  /// None or one: the rows that could move up, if the input takes rows back.
  std::vector<Others> others;
};
BOOST_DESCRIBE_STRUCT(Leaders, (), (top, others))

class TopN {
 public:
  using State = Leaders;

  TopN(const Ranking& ranking, const OperatorContext&) : ranking_(ranking), sort_keys_(ranking.order) {}

  static void prepare(RowView&) {}
  static bool is_empty(const Leaders& leaders) { return leaders.top.empty(); }

  bool take(Leaders& leaders, const Turn& turn, const Record<RowRef>& record) {
    const std::uint32_t row = record.value.row;
    const Text sort_key = sort_keys_.of(turn.input.batch(), row);
    if (!adds(turn.input.batch().change(row))) {
      remove(leaders, sort_key, turn.input.kept(row), turn.out);
    } else if (const std::optional<Top::iterator> place = place_in(leaders.top, sort_key, ranking_)) {
      insert(leaders, *place, sort_key, turn.input.kept(row), turn.out);
    } else if (ranking_.input_updates) {
      others_of(leaders).emplace(sort_key, turn.input.kept(row));
    }
    return true;
  }

 private:
  using Row = std::optional<Text>;

  static Leaders::Others& others_of(Leaders& leaders) {
    leaders.others.resize(1);
    return leaders.others.front();
  }

  void insert(Leaders& leaders, Top::iterator place, Text sort_key, Text row, RowBatch& out) const {
    Top& top = leaders.top;
    const bool overflows = top.size() == ranking_.limit;
    if (ranking_.numbered || ranking_.limit == 1) {
      std::size_t rank = top.size() - std::distance(place, top.end());
      Text moving = row;
      for (auto next = place; next != top.end(); ++next)
        replace(rank++, next->second, std::exchange(moving, next->second), out);
      if (!overflows) replace(rank, {}, moving, out);
    } else {
      if (overflows) replace(0, top.rbegin()->second, {}, out);
      replace(0, {}, row, out);
    }
    if (overflows && ranking_.input_updates) others_of(leaders).emplace(*top.rbegin());
    insert_at(place, top, sort_key, row, ranking_);
  }

  void remove(Leaders& leaders, Text sort_key, Text row, RowBatch& out) const {
    Top& top = leaders.top;
    Leaders::Others& others = others_of(leaders);
    if (const auto other = others.find({std::string(sort_key), std::string(row)}); other != others.end()) {
      others.erase(other);
      return;
    }
    const auto [first, end] = top.equal_range(sort_key);
    const auto found = std::find_if(first, end, [&](const auto& alike) { return alike.second == row; });
    if (found == end) return;

    const Row promoted = others.empty() ? Row() : Row(others.begin()->second);
    if (ranking_.numbered || ranking_.limit == 1) {
      std::size_t rank = top.size() - std::distance(found, top.end());
      for (auto next = found; next != top.end();) {
        const Text before = next++->second;
        replace(rank++, before, next == top.end() ? promoted : Row(next->second), out);
      }
    } else {
      replace(0, row, {}, out);
      replace(0, {}, promoted, out);
    }
    top.erase(found);
    if (promoted) top.emplace_hint(top.end(), std::move(others.extract(others.begin()).value()));
  }

  void replace(std::size_t rank, Row before, Row after, RowBatch& out) const {
    for_each_change(before, after, [&](Text row, Change change) {
      const std::size_t columns = decode_row(row, out);
      if (ranking_.numbered) out.column(columns).push(static_cast<Int>(rank + 1));
      out.commit(Timestamp::min(), {}, change);
    });
  }

  Ranking ranking_;
  SortKeys sort_keys_;
};

struct Leader {
  bool exists = false;
  std::string sort_key;
  std::string row;
};
BOOST_DESCRIBE_STRUCT(Leader, (), (exists, sort_key, row))

/// A top of one row, of an input that takes none back.
class TopOne {
 public:
  using State = Leader;

  TopOne(const Ranking& ranking, const OperatorContext&) : ranking_(ranking), sort_keys_(ranking.order) {}

  static void prepare(RowView&) {}
  static bool is_empty(const Leader& leader) { return !leader.exists; }

  bool take(Leader& leader, const Turn& turn, const Record<RowRef>& record) {
    const Text sort_key = sort_keys_.of(turn.input.batch(), record.value.row);
    if (std::exchange(leader.exists, true) && !ranking_.overtakes(sort_key, leader.sort_key)) return true;
    leader.sort_key = sort_key;
    leader.row = turn.input.kept(record.value.row);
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

std::optional<Top::iterator> place_in(Top& top, Text sort_key, const Ranking& ranking) {
  // Most rows of a long stream come last.
  if (top.empty() || !ranking.overtakes(sort_key, top.rbegin()->first)) {
    return top.size() < ranking.limit ? std::optional(top.end()) : std::nullopt;
  }
  return ranking.later_first ? top.lower_bound(sort_key) : top.upper_bound(sort_key);
}

void insert_at(Top::iterator place, Top& top, Text sort_key, Text row, const Ranking& ranking) {
  if (top.size() < ranking.limit) return void(top.emplace_hint(place, sort_key, row));
  // The last row's memory serves the new one.
  const auto last = std::prev(top.end());
  if (place == last) place = top.end();
  Top::node_type node = top.extract(last);
  node.key() = sort_key;
  node.mapped() = row;
  top.insert(place, std::move(node));
}

OperatorFactory top_n(KeyedSetup keyed, Ranking ranking) {
  if (ranking.limit == 1 && !ranking.input_updates)
    return operator_factory<KeyedOperator<TopOne>>(std::move(keyed), std::move(ranking));
  return operator_factory<KeyedOperator<TopN>>(std::move(keyed), std::move(ranking));
}

OperatorFactory first_row(KeyedSetup keyed) {
  const bool timed = keyed.inlets.front().time.has_value();
  keyed.lag = tie_lag;
  return operator_factory<KeyedOperator<FirstRow>>(std::move(keyed), timed);
}

}  // namespace flow::sql
