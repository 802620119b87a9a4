#include <boost/container/small_vector.hpp>

#include "libflow/sql/operators/joiner.hpp"
#include "libflow/sql/operators/keyed_operator.hpp"

namespace flow::sql {
namespace {

struct JoinedRow {
  std::string row;
  /// How many rows of the other side it pairs with.
  std::int64_t partners = 0;
  /// By the wall clock.
  Timestamp added = {};
};
BOOST_DESCRIBE_STRUCT(JoinedRow, (), (row, partners, added))

/// One key's rows on one side, in no order.
class RowBag {
 public:
  std::span<JoinedRow> rows() { return rows_; }
  bool empty() const { return rows_.empty(); }
  Timestamp oldest() const { return oldest_; }

  void add(Text row, std::int64_t partners, Timestamp now) {
    if (index_) (*index_)[hash_text(row)].push_back(rows_.size());
    rows_.push_back({std::string(row), partners, now});
    oldest_ = std::min(oldest_, now);
  }

  void expire(Timestamp added_by) {
    if (added_by < oldest_) return;
    if (std::erase_if(rows_, [&](const JoinedRow& row) { return row.added <= added_by; }) > 0) index_.reset();
    oldest_ = empty() ? Timestamp::max() : std::ranges::min_element(rows_, {}, &JoinedRow::added)->added;
  }

  /// Returns whether it had the row.
  bool remove(Text row) {
    if (!index_ && rows_.size() > few_rows) build_index();
    const std::size_t position = index_ ? take_from_index(row, [&](std::size_t at) { return rows_[at].row == row; })
                                        : std::ranges::find(rows_, row, &JoinedRow::row) - rows_.begin();
    if (position == rows_.size()) return false;
    if (const std::size_t last = rows_.size() - 1; position != last) {
      if (index_) {
        take_from_index(rows_[last].row, [&](std::size_t at) { return at == last; });
        (*index_)[hash_text(rows_[last].row)].push_back(position);
      }
      rows_[position] = std::move(rows_[last]);
    }
    rows_.pop_back();
    return true;
  }

 private:
  /// The positions of the rows with each hash.
  using Index = KeyMap<std::uint64_t, boost::container::small_vector<std::size_t, 1>>;
  static constexpr std::size_t few_rows = 16;

  void build_index() {
    index_ = std::make_unique<Index>();
    for (std::size_t at = 0; at < rows_.size(); ++at) (*index_)[hash_text(rows_[at].row)].push_back(at);
  }

  /// Returns the size if there is no such row.
  std::size_t take_from_index(Text row, const auto& is_wanted) {
    const auto alike = index_->find(hash_text(row));
    if (alike == index_->end()) return rows_.size();
    auto& positions = alike->second;
    const auto found = std::find_if(positions.rbegin(), positions.rend(), is_wanted);
    if (found == positions.rend()) return rows_.size();
    const std::size_t position = std::exchange(*found, positions.back());
    positions.pop_back();
    if (positions.empty()) index_->erase(alike);
    return position;
  }

  std::vector<JoinedRow> rows_;
  /// No row was added before this.
  Timestamp oldest_ = Timestamp::min();
  /// Made when a row is first taken back from many.
  std::unique_ptr<Index> index_;

  BOOST_DESCRIBE_CLASS(RowBag, (), (), (), (rows_))
};

class RegularJoin {
 public:
  using State = std::array<RowBag, 2>;

  struct Settings {
    JoinShape shape;
    std::optional<Duration> ttl;
  };

  RegularJoin(const Settings& settings, const OperatorContext& context)
      : joiner_(settings.shape, context),
        only_asks_for_any_(!gives_pairs(settings.shape.kind) && !settings.shape.condition),
        ttl_(only_asks_for_any_ ? std::nullopt : settings.ttl) {}

  static void prepare(RowView&) {}
  static bool is_empty(const State& sides) { return sides[left_side].empty() && sides[right_side].empty(); }

  bool take(State& sides, const Turn& turn, const Record<RowRef>& record) {
    const std::size_t side = turn.input.side();
    const Text row = turn.input.kept(record.value.row);
    const Joiner::Stamp stamp{Timestamp::min(), record.origin, turn.input.batch().change(record.value.row)};
    std::int64_t partners = 0;
    if (turn.input.can_match(record.value.row)) {
      if (!meeting_) {
        if (ttl_) expire(sides, side, turn.now);
        // A row that has expired takes nothing back.
        if (!adds(stamp.change) && !sides[side].remove(row)) return true;
        meeting_ = {sides[1 - side].rows().begin()};
      }
      const bool done = only_asks_for_any_ ? meet_any(sides, side, turn.out, stamp)
                                           : meet(sides[1 - side].rows(), side, row, turn.out, stamp);
      if (!done) {
        turn.input.repeat_row();
        return true;
      }
      partners = std::exchange(meeting_, std::nullopt)->partners;
      if (adds(stamp.change)) sides[side].add(row, partners, turn.now);
    }
    joiner_.emit_single(side, row, partners > 0, turn.out, stamp);
    return true;
  }

 private:
  /// How far a row has come among those of the other side.
  struct Meeting {
    std::span<JoinedRow>::iterator next;
    std::int64_t partners = 0;
  };

  void expire(State& sides, std::size_t side, Timestamp now) const {
    sides[1 - side].expire(now - *ttl_);
    // The row's own side is not searched, so that can wait until there is much to drop.
    if (sides[side].oldest() <= now - 2 * *ttl_) sides[side].expire(now - *ttl_);
  }

  // These two return false if the output filled up first.

  bool meet(std::span<JoinedRow> others, std::size_t side, Text row, RowBatch& out, const Joiner::Stamp& stamp) {
    const auto pair = [&](JoinedRow& other, std::uint32_t match) {
      ++meeting_->partners;
      if (adds(stamp.change) && other.partners++ == 0) flip(1 - side, other.row, true, out);
      joiner_.emit_pair(match, out, stamp);
      if (!adds(stamp.change) && --other.partners == 0) flip(1 - side, other.row, false, out);
    };
    meeting_->next = joiner_.meet(side, row, stamp.origin, meeting_->next, others.end(), &JoinedRow::row, out, pair);
    return meeting_->next == others.end();
  }

  /// Where all rows of a key pair, only the first and the last on the right change anything.
  bool meet_any(State& sides, std::size_t side, RowBatch& out, const Joiner::Stamp& stamp) {
    meeting_->partners = sides[right_side].empty() ? 0 : 1;
    if (side == left_side || !sides[right_side].empty()) return true;
    for (auto& left = meeting_->next; left != sides[left_side].rows().end(); ++left) {
      if (out.full()) return false;
      flip(left_side, left->row, adds(stamp.change), out);
    }
    return true;
  }

  /// The row has got its first partner, or lost its last.
  void flip(std::size_t side, Text row, bool has_partner, RowBatch& out) const {
    joiner_.emit_single(side, row, !has_partner, out, {.change = Change::remove});
    joiner_.emit_single(side, row, has_partner, out, {.change = Change::insert});
  }

  Joiner joiner_;
  bool only_asks_for_any_;
  /// For each row. Without it, rows expire only with their key.
  std::optional<Duration> ttl_;
  std::optional<Meeting> meeting_;
};

}  // namespace

OperatorFactory regular_join(KeyedSetup keyed, JoinShape shape) {
  RegularJoin::Settings settings{std::move(shape), keyed.ttl};
  return operator_factory<KeyedOperator<RegularJoin>>(std::move(keyed), std::move(settings));
}

}  // namespace flow::sql
