#pragma once

// An expression as an `Evaluator` runs it: a list of steps, each of which fills one column.

#include <memory>
#include <vector>

#include "libflow/sql/expressions/kernel.hpp"

namespace flow::sql {

class Step {
 public:
  virtual ~Step() = default;

  /// `rows` is not empty.
  virtual void run(const RowBatch& input, Rows rows) = 0;
  const Column& values() const { return *values_; }

 protected:
  const Column* values_ = nullptr;
};

/// Steps for the same rows, each after those that it reads.
using Block = std::vector<std::unique_ptr<Step>>;

inline void run(const Block& block, const RowBatch& input, Rows rows) {
  for (const auto& step : block) step->run(input, rows);
}

/// An argument that only some rows reach.
struct Branch {
  Block block;
  const Step* result = nullptr;
};

inline bool is_true(const Column& condition, std::uint32_t row) {
  return (static_cast<int>(condition.get<Int>(row) != 0) & static_cast<int>(!condition.is_null(row))) != 0;
}

std::unique_ptr<Step> column_step(std::uint32_t index);
std::unique_ptr<Step> literal_step(const Expression& literal);
/// Keeps a reference to `surroundings`.
std::unique_ptr<Step> kernel_step(const Expression& call, std::vector<const Step*> inputs,
                                  const Surroundings& surroundings);
/// For CASE, AND, OR and COALESCE.
std::unique_ptr<Step> branching_step(const Expression& call, std::vector<Branch> branches);

}  // namespace flow::sql
