#pragma once

#include <memory>
#include <span>
#include <vector>

#include "libflow/platform/environment.hpp"
#include "libflow/sql/data/row_batch.hpp"
#include "libflow/sql/expressions/expression.hpp"
#include "libflow/time/time_zone.hpp"

namespace flow {
struct OperatorContext;
}

namespace flow::sql {

/// What functions may know besides their arguments.
struct Surroundings {
  TimeZone zone = {};
  /// Null where only constants are evaluated.
  const Environment* environment = nullptr;

  static Surroundings of(const OperatorContext& context);
};

/// Computes expressions for many rows at a time, for one subtask. What they have in common is computed once.
///
/// `rows` count up. A failure throws a `RecordError` that names the expression and has the row's origin.
class Evaluator {
 public:
  Evaluator(std::span<const Expression> expressions, const Surroundings& surroundings);
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  ~Evaluator();

  /// A column for each expression, with the values of `rows` at their positions in `input`. They last until the next
  /// call, or until `input` changes.
  Columns evaluate(const RowBatch& input, Rows rows);
  /// Those of `rows` for which the first expression is TRUE. They last until the next call.
  Rows select(const RowBatch& input, Rows rows);

 private:
  class Steps;
  std::unique_ptr<Steps> steps_;
};

/// The value of an expression that `is_constant`.
Value evaluate_constant(const Expression& expression, const TimeZone& zone = {});

}  // namespace flow::sql
