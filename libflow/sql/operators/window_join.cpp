#include "libflow/sql/operators/joiner.hpp"
#include "libflow/sql/operators/row_router.hpp"
#include "libflow/windows/hash_join.hpp"
#include "libflow/windows/slice_window_operator.hpp"

namespace flow::sql {
namespace {

using GroupOfRow = GroupOfKey<KeyOfRow>;

/// As the engine's own window join, it only appends rows to their key group, and pairs them when the window closes.
class WindowJoin final : public WindowedOperator {
 public:
  /// For each side, keys and rows in turn. The key is NULL where it can match nothing.
  using Sides = std::array<std::string, 2>;

  WindowJoin(const OperatorSetup& setup, const KeyedSetup& keyed, const WindowSetup& windows, const JoinShape& shape)
      : WindowedOperator(setup, keyed, windows),
        joiner_(shape, context_),
        hash_join_({}),
        only_asks_for_any_(!gives_pairs(shape.kind) && !shape.condition) {
    using Self = Callback<WindowJoin, Sides>;
    run_on<SliceWindowOperator<RowRef, Nothing, GroupOfRow, Self, Self>>(windows.grid_or_ends(), Lateness(),
                                                                         GroupOfRow(), Self{this}, Self{this});
  }

  void add(Sides& sides, const RowRef& row) {
    std::string& rows = sides[view_.side()];
    view_.can_match(row.row) ? encode(row.key, rows) : encode_null(rows);
    encode(view_.kept(row.row), rows);
  }

  static void merge(Sides& sides, const Sides& later) {
    for (const std::size_t side : {left_side, right_side}) sides[side] += later[side];
  }

  Progress emit(KeyGroup, const Window& window, const Sides& sides) {
    const Joiner::Stamp stamp{clock_face_.instant(window.last())};
    if (stage_ == Stage::next_group) {
      unpack(sides);
      stage_ = Stage::pairs;
    }
    if (stage_ == Stage::pairs) {
      if (emit_some_pairs(stamp) != Progress::done) return Progress::more;
      stage_ = Stage::singles;
    }
    if (emit_some_singles(stamp) != Progress::done) return Progress::more;
    stage_ = Stage::next_group;
    return Progress::done;
  }

 private:
  enum class Stage : std::uint8_t { next_group, pairs, singles };

  struct Row {
    Text key;
    Text kept;
    mutable bool has_partner = false;
  };

  struct KeyOfSide {
    Text Row::* left = &Row::key;
    Text Row::* right = &Row::key;
  };

  void unpack(const Sides& sides) {
    for (const std::size_t side : {left_side, right_side}) {
      rows_[side].clear();
      keyless_[side].clear();
      singles_done_[side] = 0;
      for (RowReader reader(sides[side]); !reader.at_end();) {
        const std::optional<Text> key = reader.read<Text>();
        const Text kept = *reader.read<Text>();
        (key ? rows_ : keyless_)[side].push_back({key.value_or(Text()), kept});
      }
    }
    if (!only_asks_for_any_) return;
    KeyMap<Text, bool> seen;
    std::erase_if(rows_[right_side], [&](const Row& row) { return !seen.try_emplace(row.key).second; });
  }

  Progress emit_some_pairs(const Joiner::Stamp& stamp) {
    joiner_.clear();
    pairs_.clear();
    const Progress progress =
        hash_join_.for_each_pair<Row, Row>(rows_[left_side], rows_[right_side], [&](const Row& left, const Row& right) {
          joiner_.propose(left_side, left.kept, right.kept);
          pairs_.emplace_back(&left, &right);
          return true;
        });
    for (const std::uint32_t match : joiner_.test()) {
      pairs_[match].first->has_partner = pairs_[match].second->has_partner = true;
      joiner_.emit_pair(match, out(), stamp);
    }
    return progress;
  }

  Progress emit_some_singles(const Joiner::Stamp& stamp) {
    for (const std::size_t side : {left_side, right_side}) {
      if (!joiner_.tracks(side)) continue;
      const std::size_t keyless = keyless_[side].size();
      for (std::size_t& next = singles_done_[side]; next < keyless + rows_[side].size(); ++next) {
        if (out().full()) return Progress::more;
        const Row& row = next < keyless ? keyless_[side][next] : rows_[side][next - keyless];
        joiner_.emit_single(side, row.kept, row.has_partner, out(), stamp);
      }
    }
    return Progress::done;
  }

  Joiner joiner_;
  HashJoin<Text, KeyOfSide> hash_join_;
  /// One right row of a key then stands for all.
  bool only_asks_for_any_;

  // Of the group that is being joined.
  Stage stage_ = Stage::next_group;
  std::array<std::vector<Row>, 2> rows_;
  /// Those that can match nothing.
  std::array<std::vector<Row>, 2> keyless_;
  std::array<std::size_t, 2> singles_done_{};
  std::vector<std::pair<const Row*, const Row*>> pairs_;
};

}  // namespace

OperatorFactory window_join(KeyedSetup keyed, WindowSetup windows, JoinShape shape) {
  return operator_factory<WindowJoin>(std::move(keyed), std::move(windows), std::move(shape));
}

PartitionerFactory to_window_join(Inlet inlet) {
  return [inlet = std::move(inlet)](std::uint32_t sender, const Options& options) {
    return std::make_unique<RowRouter>(inlet, by_key<RowRef>(GroupOfRow())(sender, options));
  };
}

}  // namespace flow::sql
