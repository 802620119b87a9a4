#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "libflow/sql/expressions/evaluator.hpp"
#include "libflow/sql/operators/joins.hpp"

namespace flow::sql {

/// What all joins have in common: tests pairs of encoded rows, and writes the result's rows.
class Joiner {
 public:
  /// The left row and the right one.
  using Pair = std::array<Text, 2>;

  /// What a result row has besides its values.
  struct Stamp {
    Timestamp time = Timestamp::min();
    Origin origin = {};
    Change change = Change::insert;
  };

  Joiner(const JoinShape& shape, const OperatorContext& context);

  /// Whether it matters if a row of that side has a partner.
  bool tracks(std::size_t side) const { return gives_single_rows(kind_, side); }

  void clear() { candidates_.clear(); }
  void propose(std::size_t side, Text row, Text partner) {
    candidates_.push_back(side == left_side ? Pair{row, partner} : Pair{partner, row});
  }
  /// The candidates since `clear` that meet the condition, by their number. An error names `origin`.
  Rows test(Origin origin = {});

  /// Tests the row with the partners from `next` on, and calls `on_match(partner, candidate)`. A frequent key
  /// has very many, so it stops when `out` is full. Returns the first partner that is left.
  template <class Iterator>
  Iterator meet(std::size_t side, Text row, Origin origin, Iterator next, Iterator end, auto row_of,
                const RowBatch& out, auto on_match) {
    while (next != end) {
      Iterator partner = next;
      for (clear(); next != end && candidates_.size() < most_candidates; ++next)
        propose(side, row, std::invoke(row_of, *next));
      std::uint32_t reached = 0;
      for (const std::uint32_t match : test(origin)) {
        std::advance(partner, match - std::exchange(reached, match));
        on_match(*partner, match);
      }
      if (out.full()) break;
    }
    return next;
  }

  void emit_pair(std::uint32_t candidate, RowBatch& out, const Stamp& stamp) const;
  /// Emits what the row gives by itself, if anything.
  void emit_single(std::size_t side, Text row, bool has_partner, RowBatch& out, const Stamp& stamp) const;

 private:
  static constexpr std::size_t most_candidates = 256;

  static void append(const Pair& pair, RowBatch& out) { decode_row(pair[1], out, decode_row(pair[0], out)); }

  JoinKind kind_;
  std::vector<Type> types_;
  /// A row of NULLs for each side.
  std::array<std::string, 2> nulls_;
  std::optional<Evaluator> condition_;
  std::vector<Pair> candidates_;
  RowBatch scratch_;
  RowRange range_;
};

}  // namespace flow::sql
