#include "libflow/sql/operators/over.hpp"

#include <boost/container/devector.hpp>

#include "libflow/sql/operators/keyed_operator.hpp"

namespace flow::sql {
namespace {

struct WaitingRow {
  Timestamp time;
  std::string sort_key;
  std::uint64_t arrival = 0;
  std::string row;

  bool sorts_like(const WaitingRow& other) const { return time == other.time && sort_key == other.sort_key; }
  friend bool operator>(const WaitingRow& left, const WaitingRow& right) {
    if (left.time != right.time) return left.time > right.time;
    const int order = left.sort_key.compare(right.sort_key);
    return order != 0 ? order > 0 : left.arrival > right.arrival;
  }
};
BOOST_DESCRIBE_STRUCT(WaitingRow, (), (time, sort_key, arrival, row))

struct PastRow {
  Timestamp time;
  std::string row;
};
BOOST_DESCRIBE_STRUCT(PastRow, (), (time, row))

struct Partition {
  /// A heap, with the first on top. Rows that wait for the end of the input are only sorted then, the first last.
  std::vector<WaitingRow> waiting;
  /// The latest rows that have had their turn: those of a bounded frame, and those that LAG can reach.
  boost::container::devector<PastRow> past;
  /// How many of those are in the totals.
  std::uint64_t in_frame = 0;
  Totals totals;
  std::uint64_t arrivals = 0;
  std::int64_t rows_done = 0;
  std::int64_t dense_rank = 0;
  Timestamp reached = Timestamp::min();
};
BOOST_DESCRIBE_STRUCT(Partition, (), (waiting, past, in_frame, totals, arrivals, rows_done, dense_rank, reached))

class Over {
  using Pace = OverSettings::Pace;

 public:
  using State = Partition;

  Over(const OverSettings& window, const OperatorContext& context)
      : window_(window),
        sort_keys_(window.order),
        aggregator_(window.aggregates, window.preceding ? Retraction::oldest_first : Retraction::none,
                    Surroundings::of(context)),
        slides_(window.preceding && !window.aggregates.empty()) {
    for (const PlaceFunction& function : window.functions) reach_ = std::max(reach_, function.distance);
  }

  static void prepare(RowView&) {}

  bool is_empty(const Partition& partition) const {
    const bool only_sorts = window_.aggregates.empty() && window_.functions.empty();
    return partition.waiting.empty() && (partition.rows_done == 0 || only_sorts);
  }

  bool take(Partition& partition, const Turn& turn, const Record<RowRef>& record) {
    if (window_.pace == Pace::watermark && is_late(partition, record.time, turn.watermark)) return false;
    const std::uint32_t row = record.value.row;
    partition.waiting.push_back({window_.pace == Pace::arrival ? turn.now : record.time,
                                 std::string(sort_keys_.of(turn.input.batch(), row)), partition.arrivals++,
                                 std::string(turn.input.kept(row))});
    if (window_.pace == Pace::end_of_input) return true;
    std::ranges::push_heap(partition.waiting, std::greater<>());
    if (window_.pace == Pace::arrival || due(partition) <= turn.watermark) emit_peers(partition, turn);
    return true;
  }

  Deadline due(const Partition& partition) const {
    if (!partition.waiting.empty()) {
      return window_.pace == Pace::end_of_input ? Timestamp::max() : partition.waiting.front().time;
    }
    // Only a frame of time lets a key be forgotten.
    if (!slides_ || window_.by_rows || window_.pace != Pace::watermark || !window_.functions.empty()) return never;
    return partition.reached + Duration(*window_.preceding) + Duration(*window_.preceding / 2 + 1);
  }

  void fire(Partition& partition, const Turn& turn) {
    if (partition.waiting.empty()) partition.rows_done = 0;
    if (window_.pace == Pace::end_of_input && partition.rows_done == 0)
      std::ranges::sort(partition.waiting, std::greater<>());
    while (!partition.waiting.empty() && due(partition) <= turn.watermark && !turn.out.full()) {
      emit_peers(partition, turn);
    }
  }

 private:
  /// As in Flink, a bounded frame takes a row behind the watermark unless its key has gone past that time.
  bool is_late(const Partition& partition, Timestamp time, Timestamp watermark) const {
    return time <= (window_.preceding ? partition.reached : watermark);
  }

  /// Gives the first waiting row its turn, with all that sort like it.
  void emit_peers(Partition& partition, const Turn& turn) {
    const bool is_heap = window_.pace != Pace::end_of_input;
    const auto first = [&]() -> const WaitingRow& {
      return is_heap ? partition.waiting.front() : partition.waiting.back();
    };
    peers_.clear();
    do {
      if (is_heap) std::ranges::pop_heap(partition.waiting, std::greater<>());
      peers_.push_back(std::move(partition.waiting.back()));
      partition.waiting.pop_back();
    } while (!partition.waiting.empty() && (window_.whole || first().sorts_like(peers_.front())));
    partition.reached = peers_.front().time;
    ++partition.dense_rank;

    const std::size_t first_peer = partition.past.size();
    for (WaitingRow& peer : peers_) partition.past.push_back({peer.time, std::move(peer.row)});
    const Int rank = partition.rows_done + 1;
    if (!window_.by_rows) extend_frame(partition, first_peer, partition.past.size());
    for (std::size_t index = first_peer; index < partition.past.size(); ++index) {
      if (window_.by_rows) extend_frame(partition, index, index + 1);
      ++partition.rows_done;
      emit(partition, index, rank, turn.out);
    }
    while (partition.past.size() > std::max(partition.in_frame, reach_)) partition.past.pop_front();
  }

  /// Adds these past rows to the totals, and takes out those that the frame has left behind.
  void extend_frame(Partition& partition, std::size_t first, std::size_t end) {
    if (window_.aggregates.empty()) return;
    const std::size_t old_start = first - partition.in_frame;
    std::size_t start = old_start;
    while (slides_ && is_behind_frame(partition, start, end - 1)) ++start;

    scratch_.clear();
    scratch_.shape(window_.kept);
    for (std::size_t index = old_start; index < start; ++index) load(partition.past[index]);
    for (std::size_t index = first; index < end; ++index) load(partition.past[index]);
    const Rows rows = range_(0, scratch_.size());
    aggregator_.prepare(scratch_, rows);
    for (const std::uint32_t row : rows) {
      row < start - old_start ? aggregator_.retract(row, partition.totals) : aggregator_.add(row, partition.totals);
    }
    if (slides_) partition.in_frame = end - start;
  }

  bool is_behind_frame(const Partition& partition, std::size_t index, std::size_t current) const {
    if (window_.by_rows) return std::cmp_greater(current - index, *window_.preceding);
    return partition.past[current].time - partition.past[index].time > Duration(*window_.preceding);
  }

  void load(const PastRow& past) {
    decode_row(past.row, scratch_);
    scratch_.commit(past.time);
  }

  void emit(Partition& partition, std::size_t index, Int rank, RowBatch& out) const {
    std::size_t column = decode_row(partition.past[index].row, out);
    aggregator_.append_results(partition.totals, out, column);
    column += window_.aggregates.size();
    for (const PlaceFunction& function : window_.functions) {
      Column& result = out.column(column++);
      switch (function.kind) {
        case PlaceFunction::Kind::row_number: result.push(partition.rows_done); break;
        case PlaceFunction::Kind::rank: result.push(rank); break;
        case PlaceFunction::Kind::dense_rank: result.push(partition.dense_rank); break;
        case PlaceFunction::Kind::lag: append_lagging(partition, index, function, result); break;
      }
    }
    out.commit(partition.reached);
  }

  static void append_lagging(const Partition& partition, std::size_t index, const PlaceFunction& lag, Column& result) {
    const bool exists = index >= lag.distance;
    RowReader row(partition.past[exists ? index - lag.distance : index].row);
    for (std::uint32_t column = exists ? lag.value : lag.fallback; column > 0; --column) row.skip();
    row.read_into(result);
  }

  OverSettings window_;
  SortKeys sort_keys_;
  Aggregator aggregator_;
  /// Whether rows leave the totals again.
  bool slides_;
  /// The furthest that a function looks back.
  std::uint64_t reach_ = 0;
  std::vector<WaitingRow> peers_;
  RowBatch scratch_;
  RowRange range_;
};

}  // namespace

OperatorFactory over_window(KeyedSetup keyed, OverSettings window) {
  return operator_factory<KeyedOperator<Over>>(std::move(keyed), std::move(window));
}

}  // namespace flow::sql
