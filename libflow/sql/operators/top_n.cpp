#include <set>

#include "libflow/sql/operators/keyed_operator.hpp"
#include "libflow/sql/operators/ranking.hpp"

namespace flow::sql {
namespace {

struct Leaders {
  /// Sorted, and no more than the limit.
  std::vector<RankedRow> top;
  /// None or one: the rows that could move up, if the input takes rows back.
  std::vector<std::multiset<RankedRow>> others;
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
      remove(leaders, {std::string(sort_key), std::string(turn.input.kept(row))}, turn);
      return true;
    }
    const std::size_t rank = rank_among(leaders.top, sort_key, ranking_);
    if (rank >= ranking_.limit && !ranking_.input_updates) return true;
    RankedRow ranked{std::string(sort_key), std::string(turn.input.kept(row))};
    rank < ranking_.limit ? insert(leaders, rank, std::move(ranked), turn) : set_back(leaders, std::move(ranked));
    return true;
  }

 private:
  void insert(Leaders& leaders, std::size_t rank, RankedRow ranked, const Turn& turn) const {
    std::vector<RankedRow>& top = leaders.top;
    const bool overflows = top.size() == ranking_.limit;
    if (ranking_.numbered || ranking_.limit == 1) {
      for (std::size_t place = rank; place < top.size() + (overflows ? 0 : 1); ++place) {
        replace(place, row_at(top, place), place == rank ? &ranked : &top[place - 1], turn);
      }
    } else {
      if (overflows) replace(0, &top.back(), nullptr, turn);
      replace(0, nullptr, &ranked, turn);
    }
    if (overflows) {
      set_back(leaders, std::move(top.back()));
      top.pop_back();
    }
    top.insert(top.begin() + static_cast<std::ptrdiff_t>(rank), std::move(ranked));
  }

  void set_back(Leaders& leaders, RankedRow&& ranked) const {
    if (!ranking_.input_updates) return;
    leaders.others.resize(1);
    leaders.others.front().insert(std::move(ranked));
  }

  void remove(Leaders& leaders, const RankedRow& ranked, const Turn& turn) const {
    std::vector<RankedRow>& top = leaders.top;
    std::multiset<RankedRow>* others = leaders.others.empty() ? nullptr : &leaders.others.front();
    if (others != nullptr) {
      if (const auto other = others->find(ranked); other != others->end()) return void(others->erase(other));
    }
    const auto alike = std::ranges::equal_range(top, ranked.sort_key, {}, &RankedRow::sort_key);
    const auto found = std::ranges::find(alike, ranked);
    if (found == alike.end()) return;

    const std::size_t rank = found - top.begin();
    const std::size_t shown = top.size();
    if (others != nullptr && !others->empty()) top.push_back(std::move(others->extract(others->begin()).value()));
    if (ranking_.numbered) {
      for (std::size_t place = rank; place < shown; ++place) replace(place, &top[place], row_at(top, place + 1), turn);
    } else {
      replace(0, &ranked, nullptr, turn);
      replace(0, nullptr, row_at(top, shown), turn);
    }
    top.erase(top.begin() + static_cast<std::ptrdiff_t>(rank));
  }

  static const RankedRow* row_at(const std::vector<RankedRow>& rows, std::size_t rank) {
    return rank < rows.size() ? &rows[rank] : nullptr;
  }

  /// Either row may be null.
  void replace(std::size_t rank, const RankedRow* before, const RankedRow* after, const Turn& turn) const {
    const auto emit = [&](const RankedRow& ranked, Change change) {
      const std::size_t columns = decode_row(ranked.row, turn.out);
      if (ranking_.numbered) turn.out.column(columns).push(static_cast<Int>(rank + 1));
      turn.out.commit(Timestamp::min(), {}, change);
    };
    if (before != nullptr && after != nullptr && before->row == after->row) return;
    if (before != nullptr) emit(*before, after != nullptr ? Change::update_before : Change::remove);
    if (after != nullptr) emit(*after, before != nullptr ? Change::update_after : Change::insert);
  }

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

std::size_t rank_among(const std::vector<RankedRow>& sorted, Text sort_key, const Ranking& ranking) {
  const auto goes_before = [&](const RankedRow& other) {
    return ranking.later_first ? other.sort_key < sort_key : other.sort_key <= sort_key;
  };
  // Most rows of a long stream come last.
  if (sorted.empty() || goes_before(sorted.back())) return sorted.size();
  return std::ranges::partition_point(sorted, goes_before) - sorted.begin();
}

OperatorFactory top_n(KeyedSetup keyed, Ranking ranking) {
  return operator_factory<KeyedOperator<TopN>>(std::move(keyed), std::move(ranking));
}

OperatorFactory first_row(KeyedSetup keyed) {
  const bool timed = keyed.inlets.front().time.has_value();
  keyed.lag = tie_lag;
  return operator_factory<KeyedOperator<FirstRow>>(std::move(keyed), timed);
}

}  // namespace flow::sql
