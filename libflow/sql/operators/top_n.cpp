#include <set>

#include "libflow/sql/operators/keyed_operator.hpp"
#include "libflow/sql/operators/top_index.hpp"

namespace flow::sql {
namespace {

struct Leaders {
  using Others = std::multiset<std::pair<std::string, std::string>>;

  Top top;
  /// None or one: the rows that could move up, if the input takes rows back.
  std::vector<Others> others;
  /// Made when a row is first taken back from many.
  std::unique_ptr<TopIndex> index;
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
    if (overflows && leaders.index) leaders.index->remove_last(std::prev(top.end()));
    const auto added = insert_at(place, top, sort_key, row, ranking_);
    if (leaders.index) leaders.index->add(added);
  }

  /// Its place in the top, if it has one.
  static std::optional<Top::iterator> find_to_remove(Leaders& leaders, Text sort_key, Text row) {
    constexpr std::size_t few_rows = 32;
    if (!leaders.index && leaders.top.size() > few_rows) leaders.index = std::make_unique<TopIndex>(leaders.top);
    if (leaders.index) return leaders.index->take(sort_key, row);
    const auto [first, end] = leaders.top.equal_range(sort_key);
    const auto found = std::find_if(first, end, [&](const auto& alike) { return alike.second == row; });
    return found == end ? std::nullopt : std::optional(found);
  }

  void remove(Leaders& leaders, Text sort_key, Text row, RowBatch& out) const {
    Top& top = leaders.top;
    Leaders::Others& others = others_of(leaders);
    if (const auto other = others.find({std::string(sort_key), std::string(row)}); other != others.end()) {
      others.erase(other);
      return;
    }
    const std::optional<Top::iterator> found = find_to_remove(leaders, sort_key, row);
    if (!found) return;

    const Row promoted = others.empty() ? Row() : Row(others.begin()->second);
    if (ranking_.numbered || ranking_.limit == 1) {
      std::size_t rank = top.size() - std::distance(*found, top.end());
      for (auto next = *found; next != top.end();) {
        const Text before = next++->second;
        replace(rank++, before, next == top.end() ? promoted : Row(next->second), out);
      }
    } else {
      replace(0, row, {}, out);
      replace(0, {}, promoted, out);
    }
    top.erase(*found);
    if (!promoted) return;
    const auto added = top.emplace_hint(top.end(), std::move(others.extract(others.begin()).value()));
    if (leaders.index) leaders.index->add(added);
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

}  // namespace

std::optional<Top::iterator> place_in(Top& top, Text sort_key, const Ranking& ranking) {
  // Most rows of a long stream come last.
  if (top.empty() || !ranking.overtakes(sort_key, top.rbegin()->first)) {
    return top.size() < ranking.limit ? std::optional(top.end()) : std::nullopt;
  }
  return ranking.later_first ? top.lower_bound(sort_key) : top.upper_bound(sort_key);
}

Top::iterator insert_at(Top::iterator place, Top& top, Text sort_key, Text row, const Ranking& ranking) {
  if (top.size() < ranking.limit) return top.emplace_hint(place, sort_key, row);
  // The last row's memory serves the new one.
  const auto last = std::prev(top.end());
  if (place == last) place = top.end();
  Top::node_type node = top.extract(last);
  node.key() = sort_key;
  node.mapped() = row;
  return top.insert(place, std::move(node));
}

OperatorFactory top_n(KeyedSetup keyed, Ranking ranking) {
  if (ranking.limit == 1 && !ranking.input_updates) return top_one(std::move(keyed), std::move(ranking));
  return operator_factory<KeyedOperator<TopN>>(std::move(keyed), std::move(ranking));
}

}  // namespace flow::sql
