// Joins that keep each key's rows in order of time.

#include <map>

#include "libflow/sql/operators/joiner.hpp"
#include "libflow/sql/operators/keyed_operator.hpp"

namespace flow::sql {
namespace {

struct TimedRow {
  std::string row;
  bool has_partner = false;
};
BOOST_DESCRIBE_STRUCT(TimedRow, (), (row, has_partner))

using Timeline = std::multimap<Timestamp, TimedRow>;

/// Its lag is the longest that it keeps a row, so that one without a partner still comes out ahead of the watermark.
Duration lag_of(const TimeBounds& bounds) { return std::max({bounds.upper, -bounds.lower, Duration(0)}) + tie_lag; }

class IntervalJoin {
 public:
  using State = std::array<Timeline, 2>;

  IntervalJoin(const std::pair<JoinShape, TimeBounds>& settings, const OperatorContext& context)
      : joiner_(settings.first, context),
        earliest_{settings.second.lower, -settings.second.upper},
        latest_{settings.second.upper, -settings.second.lower},
        lag_(lag_of(settings.second)),
        by_clock_(settings.second.in_processing_time) {}

  static void prepare(RowView&) {}
  static bool is_empty(const State& sides) { return sides[left_side].empty() && sides[right_side].empty(); }

  bool take(State& sides, const Turn& turn, const Record<RowRef>& record) {
    const Timestamp arrival = meeting_ ? meeting_->time : turn.now;
    const Timestamp time = by_clock_ ? arrival : record.time;
    if (!by_clock_ && time - lag_ < turn.watermark) return false;
    const std::size_t side = turn.input.side();
    const Text row = turn.input.kept(record.value.row);
    const Joiner::Stamp stamp{time, record.origin};
    if (!turn.input.can_match(record.value.row)) {
      joiner_.emit_single(side, row, false, turn.out, stamp);
      return true;
    }

    Timeline& others = sides[1 - side];
    const auto end = others.upper_bound(time + latest_[side]);
    if (!meeting_)
      meeting_ = {time, earliest_[side] > latest_[side] ? end : others.lower_bound(time + earliest_[side])};
    const auto row_of = [](const Timeline::value_type& other) -> Text { return other.second.row; };
    const auto pair = [&](Timeline::value_type& other, std::uint32_t match) {
      meeting_->has_partner = other.second.has_partner = true;
      joiner_.emit_pair(match, turn.out, stamp);
    };
    meeting_->next = joiner_.meet(side, row, stamp.origin, meeting_->next, end, row_of, turn.out, pair);
    if (meeting_->next != end) {
      turn.input.repeat_row();
      return true;
    }
    sides[side].emplace_hint(sides[side].end(), time, TimedRow{std::string(row), meeting_->has_partner});
    meeting_.reset();
    return true;
  }

  Deadline due(const State& sides) const { return earlier(expiry(sides, left_side), expiry(sides, right_side)); }

  void fire(State& sides, const Turn& turn) const {
    for (const std::size_t side : {left_side, right_side}) {
      while (expiry(sides, side) <= turn.watermark && !turn.out.full()) {
        const auto first = sides[side].extract(sides[side].begin());
        joiner_.emit_single(side, first.mapped().row, first.mapped().has_partner, turn.out, {first.key()});
      }
    }
  }

 private:
  /// How far a row has come among those of the other side.
  struct Meeting {
    Timestamp time;
    Timeline::iterator next;
    bool has_partner = false;
  };

  /// When the input's watermark has passed the last partner of the side's first row.
  Deadline expiry(const State& sides, std::size_t side) const {
    if (sides[side].empty()) return never;
    return sides[side].begin()->first + (latest_[side] + tie_lag - (by_clock_ ? Duration(0) : lag_));
  }

  Joiner joiner_;
  // For a row of each side: how far from its time its partners may be.
  std::array<Duration, 2> earliest_;
  std::array<Duration, 2> latest_;
  Duration lag_;
  bool by_clock_;
  std::optional<Meeting> meeting_;
};

struct Versions {
  std::multimap<Timestamp, std::string> waiting;
  /// Empty from the time at which the key was deleted.
  std::map<Timestamp, std::optional<std::string>> versions;
  bool has_dropped_some = false;
};
BOOST_DESCRIBE_STRUCT(Versions, (), (waiting, versions, has_dropped_some))

class TemporalJoin {
 public:
  using State = Versions;

  TemporalJoin(const JoinShape& shape, const OperatorContext& context) : joiner_(shape, context) {}

  static void prepare(RowView&) {}
  static bool is_empty(const Versions& key) { return key.waiting.empty() && key.versions.empty(); }

  bool take(Versions& key, const Turn& turn, const Record<RowRef>& record) {
    if (key.has_dropped_some && record.time < key.versions.begin()->first) return false;
    const Text row = turn.input.kept(record.value.row);
    if (turn.input.side() == left_side) {
      record.time <= turn.watermark ? join(key, record.time, row, turn.out)
                                    : void(key.waiting.emplace(record.time, row));
      return true;
    }
    const Change change = turn.input.batch().change(record.value.row);
    if (change != Change::update_before && turn.input.can_match(record.value.row)) {
      key.versions[record.time] = adds(change) ? std::optional<std::string>(row) : std::nullopt;
    }
    return true;
  }

  static Deadline due(const Versions& key) { return earlier(first_waiting(key), first_outdated(key)); }

  void fire(Versions& key, const Turn& turn) {
    while (first_waiting(key) <= turn.watermark) {
      if (turn.out.full()) return;
      const auto left = key.waiting.extract(key.waiting.begin());
      join(key, left.key(), left.mapped(), turn.out);
    }
    for (; first_outdated(key) <= turn.watermark; key.has_dropped_some = true) key.versions.erase(key.versions.begin());
  }

 private:
  static Deadline first_waiting(const Versions& key) {
    return key.waiting.empty() ? never : key.waiting.begin()->first;
  }
  static Deadline first_outdated(const Versions& key) {
    return key.versions.size() < 2 ? never : std::next(key.versions.begin())->first;
  }

  void join(const Versions& key, Timestamp time, Text row, RowBatch& out) {
    joiner_.clear();
    if (const auto next = key.versions.upper_bound(time); next != key.versions.begin() && std::prev(next)->second) {
      joiner_.propose(left_side, row, *std::prev(next)->second);
    }
    joiner_.test().empty() ? joiner_.emit_single(left_side, row, false, out, {time})
                           : joiner_.emit_pair(0, out, {time});
  }

  Joiner joiner_;
};

}  // namespace

OperatorFactory interval_join(KeyedSetup keyed, JoinShape shape, TimeBounds bounds) {
  keyed.lag = lag_of(bounds);
  keyed.clock = bounds.in_processing_time ? TimeDomain::processing : TimeDomain::event;
  return operator_factory<KeyedOperator<IntervalJoin>>(std::move(keyed), std::pair(std::move(shape), bounds));
}

OperatorFactory temporal_join(KeyedSetup keyed, JoinShape shape) {
  keyed.lag = tie_lag;
  return operator_factory<KeyedOperator<TemporalJoin>>(std::move(keyed), std::move(shape));
}

}  // namespace flow::sql
