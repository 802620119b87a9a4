#include "libflow/sql/expressions/step.hpp"

#include <algorithm>

#include "libflow/runtime/record_error.hpp"

namespace flow::sql {
namespace {

class ColumnStep final : public Step {
 public:
  explicit ColumnStep(std::uint32_t index) : index_(index) {}

  void run(const RowBatch& input, Rows) override { values_ = &input.column(index_); }

 private:
  std::uint32_t index_;
};

/// A step with a column of its own.
class ComputingStep : public Step {
 protected:
  explicit ComputingStep(const Expression& expression) : expression_(expression), result_(expression.type().storage()) {
    values_ = &result_;
  }

  Expression expression_;
  Column result_;
};

class LiteralStep final : public ComputingStep {
 public:
  explicit LiteralStep(const Expression& literal) : ComputingStep(literal) {}

  void run(const RowBatch&, Rows rows) override {
    if (rows.back() < result_.size()) return;
    result_.reset(std::max(rows.back() + 1, 2 * result_.size()));
    const ValueView value = view_of(expression_.value());
    for (std::uint32_t row = 0; row < result_.size(); ++row) kernel_detail::store(value, row, result_);
  }
};

class KernelStep final : public ComputingStep {
 public:
  KernelStep(const Expression& call, std::vector<const Step*> inputs, const Surroundings& surroundings)
      : ComputingStep(call),
        strict_(call.function().evaluation == Evaluation::strict),
        kernel_(call.function().kernel->copy()),
        inputs_(std::move(inputs)),
        arguments_(inputs_.size()),
        frame_{surroundings, arguments_} {}

  void run(const RowBatch& input, Rows rows) override {
    result_.reset(rows.back() + 1);
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      arguments_[index] = &inputs_[index]->values();
      if (strict_ && arguments_[index]->has_nulls()) rows = without_nulls(*arguments_[index], rows);
    }
    try {
      kernel_->run(frame_, rows, result_);
    } catch (...) {
      constexpr std::size_t longest = 200;
      std::string text = to_string(expression_);
      if (text.size() > longest) text.replace(text.find_last_of(" (,", longest) + 1, std::string::npos, "...");
      const RecordError error = current_error(input.origin(frame_.row));
      throw RecordError(text + ": " + error.what(), error.blame());
    }
  }

 private:
  /// `rows` may lie in `present_`.
  Rows without_nulls(const Column& argument, Rows rows) {
    if (present_.size() < rows.size()) present_.resize(rows.size());
    std::size_t count = 0;
    for (const std::uint32_t row : rows) {
      if (argument.is_null(row)) {
        result_.set_null(row);
      } else {
        present_[count++] = row;
      }
    }
    return Rows(present_).first(count);
  }

  bool strict_;
  std::unique_ptr<Kernel> kernel_;
  std::vector<const Step*> inputs_;
  std::vector<const Column*> arguments_;
  Frame frame_;
  std::vector<std::uint32_t> present_;
};

class BranchingStep final : public ComputingStep {
 public:
  BranchingStep(const Expression& call, std::vector<Branch> branches)
      : ComputingStep(call), evaluation_(call.function().evaluation), branches_(std::move(branches)) {}

  void run(const RowBatch& input, Rows rows) override {
    result_.reset(rows.back() + 1);
    open_.assign(rows.begin(), rows.end());
    switch (evaluation_) {
      case Evaluation::case_when: return choose_case(input);
      case Evaluation::coalesce: return coalesce(input);
      default: connect(input, evaluation_ == Evaluation::disjunction ? 1 : 0);
    }
  }

 private:
  const Column& reach(std::size_t branch, const RowBatch& input, Rows rows) {
    sql::run(branches_[branch].block, input, rows);
    return branches_[branch].result->values();
  }

  /// Moves the open rows for which `settles` holds to `settled_`.
  void settle(auto settles) {
    settled_.resize(open_.size());
    std::size_t settled = 0;
    std::size_t open = 0;
    for (const std::uint32_t row : open_) {
      const bool done = settles(row);
      settled_[settled] = open_[open] = row;
      settled += static_cast<std::size_t>(done);
      open += static_cast<std::size_t>(!done);
    }
    settled_.resize(settled);
    open_.resize(open);
  }

  void choose_case(const RowBatch& input) {
    for (std::size_t when = 0; when + 1 < branches_.size() && !open_.empty(); when += 2) {
      const Column& condition = reach(when, input, open_);
      settle([&](std::uint32_t row) { return is_true(condition, row); });
      if (!settled_.empty()) result_.borrow(reach(when + 1, input, settled_), settled_);
    }
    if (!open_.empty()) result_.borrow(reach(branches_.size() - 1, input, open_), open_);
  }

  void coalesce(const RowBatch& input) {
    for (std::size_t branch = 0; branch < branches_.size() && !open_.empty(); ++branch) {
      const Column& values = reach(branch, input, open_);
      settle([&](std::uint32_t row) { return !values.is_null(row); });
      result_.borrow(values, settled_);
    }
    for (const std::uint32_t row : open_) result_.set_null(row);
  }

  /// One `decisive` operand is the result. Without any, one that is NULL is.
  void connect(const RowBatch& input, Int decisive) {
    constexpr Int unknown = 2;
    Int* const results = result_.data<Int>();
    for (const std::uint32_t row : open_) results[row] = 1 - decisive;
    bool any_null = false;
    for (std::size_t branch = 0; branch < branches_.size() && !open_.empty(); ++branch) {
      const Column& operand = reach(branch, input, open_);
      any_null |= operand.has_nulls();
      settle([&](std::uint32_t row) {
        if (!operand.is_null(row)) return operand.get<Int>(row) == decisive;
        results[row] = unknown;
        return false;
      });
      for (const std::uint32_t row : settled_) results[row] = decisive;
    }
    if (!any_null) return;
    for (const std::uint32_t row : open_) {
      if (results[row] == unknown) result_.set_null(row);
    }
  }

  Evaluation evaluation_;
  std::vector<Branch> branches_;
  /// The rows whose result is not known yet.
  std::vector<std::uint32_t> open_;
  std::vector<std::uint32_t> settled_;
};

}  // namespace

const Environment& Frame::environment() const {
  if (surroundings.environment == nullptr) throw Error("only a constant is allowed here");
  return *surroundings.environment;
}

std::unique_ptr<Step> column_step(std::uint32_t index) { return std::make_unique<ColumnStep>(index); }
std::unique_ptr<Step> literal_step(const Expression& literal) { return std::make_unique<LiteralStep>(literal); }

std::unique_ptr<Step> kernel_step(const Expression& call, std::vector<const Step*> inputs,
                                  const Surroundings& surroundings) {
  return std::make_unique<KernelStep>(call, std::move(inputs), surroundings);
}

std::unique_ptr<Step> branching_step(const Expression& call, std::vector<Branch> branches) {
  return std::make_unique<BranchingStep>(call, std::move(branches));
}

}  // namespace flow::sql
