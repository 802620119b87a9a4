#include "libflow/sql/expressions/evaluator.hpp"

#include <algorithm>
#include <unordered_map>

#include "libflow/runtime/operator_context.hpp"
#include "libflow/runtime/record_error.hpp"
#include "libflow/sql/expressions/step.hpp"

namespace flow::sql {
namespace {

/// Turns expressions into steps. One that an enclosing block has computed already is not computed again.
class Compiler {
 public:
  Compiler(Block& block, const Surroundings& surroundings, bool folds, const Compiler* outer = nullptr)
      : block_(block), surroundings_(surroundings), folds_(folds), outer_(outer) {}

  const Step* compile(const Expression& expression) {
    if (expression.kind() == Expression::Kind::call && expression.function().evaluation == Evaluation::identity) {
      return compile(expression.arguments().front());
    }
    for (const Compiler* scope = this; scope != nullptr; scope = scope->outer_) {
      if (const auto found = scope->known_.find(expression); found != scope->known_.end()) return found->second;
    }
    std::unique_ptr<Step> step = make_step(folded(expression));
    if (expression.is_deterministic()) known_.emplace(expression, step.get());
    return block_.emplace_back(std::move(step)).get();
  }

 private:
  Expression folded(const Expression& expression) const {
    if (!folds_ || !expression.is_constant()) return expression;
    try {
      return Expression::literal(evaluate_constant(expression, surroundings_.zone), expression.type());
    } catch (const Error&) {
      // It fails again if a row reaches it.
      return expression;
    }
  }

  std::unique_ptr<Step> make_step(const Expression& expression) {
    if (expression.kind() == Expression::Kind::column) return column_step(expression.index());
    if (expression.kind() == Expression::Kind::literal) return literal_step(expression);
    const Function& function = expression.function();
    const std::vector<Expression>& arguments = expression.arguments();
    if (function.kernel) {
      std::vector<const Step*> inputs(std::min(arguments.size(), function.arguments_read));
      for (std::size_t index = 0; index < inputs.size(); ++index) inputs[index] = compile(arguments[index]);
      return kernel_step(expression, std::move(inputs), surroundings_);
    }
    std::vector<Branch> branches(arguments.size());
    // Every row reaches the first.
    branches.front().result = compile(arguments.front());
    for (std::size_t index = 1; index < arguments.size(); ++index) {
      branches[index].result = Compiler(branches[index].block, surroundings_, folds_, this).compile(arguments[index]);
    }
    return branching_step(expression, std::move(branches));
  }

  struct Hash {
    std::size_t operator()(const Expression& expression) const { return expression.hash(); }
  };

  Block& block_;
  const Surroundings& surroundings_;
  bool folds_;
  const Compiler* outer_;
  std::unordered_map<Expression, const Step*, Hash> known_;
};

}  // namespace

Surroundings Surroundings::of(const OperatorContext& context) {
  return {context.options.time_zone, &context.environment};
}

class Evaluator::Steps {
 public:
  Steps(std::span<const Expression> expressions, Surroundings surroundings) : surroundings_(std::move(surroundings)) {
    Compiler compiler(block_, surroundings_, true);
    for (const Expression& expression : expressions) {
      results_.push_back(compiler.compile(expression));
      nothing_.emplace_back(expression.type().storage());
    }
    columns_.resize(results_.size());
  }

  Columns evaluate(const RowBatch& input, Rows rows) {
    // An empty batch may have no columns to read.
    if (!rows.empty()) run(block_, input, rows);
    for (std::size_t index = 0; index < results_.size(); ++index) {
      columns_[index] = rows.empty() ? &nothing_[index] : &results_[index]->values();
    }
    return columns_;
  }

  Rows select(const RowBatch& input, Rows rows) {
    const Column& condition = *evaluate(input, rows).front();
    // `rows` may be the last selection.
    if (selected_.size() < rows.size()) selected_.resize(rows.size());
    std::size_t count = 0;
    for (const std::uint32_t row : rows) {
      selected_[count] = row;
      count += static_cast<std::size_t>(is_true(condition, row));
    }
    return Rows(selected_).first(count);
  }

 private:
  Surroundings surroundings_;
  Block block_;
  std::vector<const Step*> results_;
  std::vector<Column> nothing_;
  std::vector<const Column*> columns_;
  std::vector<std::uint32_t> selected_;
};

Evaluator::Evaluator(std::span<const Expression> expressions, const Surroundings& surroundings)
    : steps_(std::make_unique<Steps>(expressions, surroundings)) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Columns Evaluator::evaluate(const RowBatch& input, Rows rows) { return steps_->evaluate(input, rows); }
Rows Evaluator::select(const RowBatch& input, Rows rows) { return steps_->select(input, rows); }

Value evaluate_constant(const Expression& expression, const TimeZone& zone) {
  if (expression.kind() == Expression::Kind::literal) return expression.value();
  const Surroundings surroundings{zone};
  Block block;
  const Step* result = Compiler(block, surroundings, false).compile(expression);
  RowBatch one_row;
  one_row.commit(Timestamp::min());
  run(block, one_row, RowRange()(0, 1));
  return result->values().value(0);
}

}  // namespace flow::sql
