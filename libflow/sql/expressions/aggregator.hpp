#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libflow/sql/expressions/evaluator.hpp"
#include "libflow/sql/expressions/totals.hpp"

namespace flow::sql {

/// `SUM(DISTINCT x) FILTER (WHERE y)`.
struct AggregateCall {
  std::string name;
  std::vector<Expression> arguments;
  bool distinct = false;
  std::optional<Expression> filter;
  Type type;

  friend bool operator==(const AggregateCall&, const AggregateCall&) = default;
};

/// In any letter case.
bool is_aggregate(Text name);
std::vector<std::string> aggregate_names();
/// `COUNT(*)` has no arguments. Throws an `Error` if the types do not fit.
AggregateCall aggregate_call(Text name, std::vector<Expression> arguments, bool distinct = false,
                             std::optional<Expression> filter = std::nullopt);
std::string to_string(const AggregateCall& call);
/// Whether its result is exactly the same in whatever order rows are added and totals merged.
bool is_order_blind(const AggregateCall& call);

/// Computes several aggregates for one subtask. The caller keeps a `Totals` for each group.
class Aggregator {
 public:
  Aggregator(std::span<const AggregateCall> calls, Retraction retraction, const Surroundings& surroundings);
  Aggregator(Aggregator&&) noexcept;
  Aggregator& operator=(Aggregator&&) noexcept;
  ~Aggregator();

  /// Evaluates arguments and filters. `add` and `retract` then take any of these rows, while `input` stays as it is.
  void prepare(const RowBatch& input, Rows rows);
  /// Starts loading what they will need into the cache.
  void prefetch(std::span<const Addition> additions) const;
  void add(std::uint32_t row, Totals& totals);
  void retract(std::uint32_t row, Totals& totals);

  void merge(Totals& totals, const Totals& later) const;
  /// Whether values wait to be counted, which asking for the results does.
  bool is_behind(const Totals& totals) const;
  /// Adds each aggregate's result to `out`'s columns from `first` on.
  void append_results(Totals& totals, RowBatch& out, std::size_t first) const;
  /// The same, which may have to copy the totals.
  void append_results(const Totals& totals, RowBatch& out, std::size_t first) const;
  /// Appends the results as an encoded row.
  void encode_results(Totals& totals, std::string& out) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace flow::sql
