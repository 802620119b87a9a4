#include "libflow/sql/expressions/aggregator.hpp"

#include <algorithm>

#include "libflow/runtime/record_error.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/expressions/accumulator.hpp"
#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

AggregateBinding bind_aggregate(const AggregateCall& call, Retraction retraction, Slot::Allocator& places) {
  AggregateBinding binding{{call.name, call.arguments}, retraction, places};
  FunctionTable::built_in().choose(binding.call, true).aggregate(binding);
  return binding;
}

}  // namespace

bool is_aggregate(Text name) { return FunctionTable::built_in().has(in_capitals(name), true); }
std::vector<std::string> aggregate_names() { return FunctionTable::built_in().names(true); }

AggregateCall aggregate_call(Text name, std::vector<Expression> arguments, bool distinct,
                             std::optional<Expression> filter) {
  if (filter && !is_assignable(filter->type(), Type::boolean())) {
    throw Error("a FILTER must be BOOLEAN, not " + to_string(filter->type()));
  }
  AggregateCall call{in_capitals(name), std::move(arguments), distinct, std::move(filter), {}};
  if (call.name == "APPROX_COUNT_DISTINCT") call = {"COUNT", call.arguments, true, call.filter, {}};
  Slot::Allocator places;
  call.type = bind_aggregate(call, Retraction::none, places).type;
  return call;
}

std::string to_string(const AggregateCall& call) {
  std::string arguments;
  for (const Expression& argument : call.arguments) arguments += (arguments.empty() ? "" : ", ") + to_string(argument);
  return call.name + (call.distinct ? "(DISTINCT " : "(") + (arguments.empty() ? "*" : arguments) + ')' +
         (call.filter ? " FILTER (WHERE " + to_string(*call.filter) + ')' : "");
}

bool is_order_blind(const AggregateCall& call) {
  Slot::Allocator places;
  return bind_aggregate(call, Retraction::none, places).order_blind;
}

struct Aggregator::Parts {
  std::vector<AggregateCall> calls;
  std::vector<std::unique_ptr<Accumulator>> accumulators = {};
  std::optional<Evaluator> evaluator = {};
  const RowBatch* input = nullptr;
  Columns values = {};
  std::string scratch = {};
  Totals copy = {};

  [[noreturn]] void fail(std::size_t index, const Error& error, const std::uint32_t* row) const {
    const std::string message = to_string(calls[index]) + ": " + error.what();
    // A plain error gets its place from the caller, which may know the row.
    if (row == nullptr) throw Error(message);
    throw RecordError(message, {input->origin(*row)});
  }

  /// Puts the aggregate's name, and the origin of `row` if there is one, to a failure.
  [[gnu::always_inline]] void for_each(auto visit, const std::uint32_t* row = nullptr) {
    std::size_t index = 0;
    try {
      for (; index < accumulators.size(); ++index) visit(*accumulators[index], index);
    } catch (const Error& error) {
      fail(index, error, row);
    }
  }

  [[gnu::always_inline]] void add(std::uint32_t row, Int times, Totals& totals) {
    for_each([&](const Accumulator& each, std::size_t index) { each.add(*values[index], row, times, totals); }, &row);
  }

  void catch_up(Totals& totals) {
    if (!totals.extras.empty()) for_each([&](const Accumulator& each, std::size_t) { each.catch_up(totals); });
  }

  void append_results(const Totals& totals, RowBatch& out, std::size_t first) {
    for_each([&](const Accumulator& each, std::size_t index) {
      out.column(first + index).push_view(each.result(totals, scratch));
    });
  }
};

Aggregator::Aggregator(std::span<const AggregateCall> calls, Retraction retraction, const Surroundings& surroundings)
    : parts_(std::make_unique<Parts>(Parts{{calls.begin(), calls.end()}})) {
  Slot::Allocator places;
  std::vector<Expression> inputs;
  for (const AggregateCall& each : calls) {
    // Different values do not go in the order in which they first came.
    const bool in_any_order = each.distinct && retraction != Retraction::none;
    AggregateBinding binding = bind_aggregate(each, in_any_order ? Retraction::any : retraction, places);
    const Expression& value = binding.call.arguments.front();
    // A row that the filter keeps out has a NULL, and raises no error.
    inputs.push_back(each.filter ? call("CASE", {*each.filter, value}) : value);
    if (each.distinct)
      binding.accumulator = distinct(std::move(binding.accumulator), value.type().storage(), binding.can_fail, places);
    parts_->accumulators.push_back(std::move(binding.accumulator));
  }
  parts_->evaluator.emplace(inputs, surroundings);
}

Aggregator::Aggregator(Aggregator&&) noexcept = default;
Aggregator& Aggregator::operator=(Aggregator&&) noexcept = default;
Aggregator::~Aggregator() = default;

void Aggregator::prepare(const RowBatch& input, Rows rows) {
  parts_->input = &input;
  parts_->values = parts_->evaluator->evaluate(input, rows);
}

void Aggregator::prefetch(std::span<const Addition> additions) const {
  parts_->for_each(
      [&](const Accumulator& each, std::size_t index) { each.prefetch(*parts_->values[index], additions); });
}

void Aggregator::add(std::uint32_t row, Totals& totals) { parts_->add(row, 1, totals); }
void Aggregator::retract(std::uint32_t row, Totals& totals) { parts_->add(row, -1, totals); }

void Aggregator::merge(Totals& totals, const Totals& later) const {
  parts_->for_each([&](const Accumulator& each, std::size_t) { each.merge(totals, later); });
}

bool Aggregator::is_behind(const Totals& totals) const {
  return !totals.extras.empty() &&
         std::ranges::any_of(parts_->accumulators, [&](const auto& each) { return each->is_behind(totals); });
}

void Aggregator::append_results(Totals& totals, RowBatch& out, std::size_t first) const {
  parts_->catch_up(totals);
  parts_->append_results(totals, out, first);
}

void Aggregator::append_results(const Totals& totals, RowBatch& out, std::size_t first) const {
  if (!is_behind(totals)) return parts_->append_results(totals, out, first);
  append_results(parts_->copy = totals, out, first);
}

void Aggregator::encode_results(Totals& totals, std::string& out) const {
  parts_->catch_up(totals);
  parts_->for_each(
      [&](const Accumulator& each, std::size_t) { encode_view(each.result(totals, parts_->scratch), out); });
}

}  // namespace flow::sql
