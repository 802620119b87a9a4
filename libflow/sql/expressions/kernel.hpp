#pragma once

// How a scalar function is run: written for one row, and compiled into a loop over many.

#include <concepts>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "libflow/sql/expressions/evaluator.hpp"

namespace flow::sql {

/// One call's arguments, at the row that is being computed.
struct Frame {
  const Surroundings& surroundings;
  Columns arguments = {};
  std::uint32_t row = 0;
  std::string scratch = {};

  std::size_t size() const { return arguments.size(); }
  bool is_null(std::size_t index) const { return arguments[index]->is_null(row); }
  ValueView view(std::size_t index) const { return arguments[index]->view(row); }
  template <class T>
  T get(std::size_t index) const {
    return arguments[index]->get<T>(row);
  }
  /// For an argument that may be left out.
  template <class T>
  T get_or(std::size_t index, std::type_identity_t<T> absent) const {
    return index < size() ? get<T>(index) : absent;
  }
  /// An empty string in which to build the result.
  std::string& text() {
    scratch.clear();
    return scratch;
  }
  const TimeZone& zone() const { return surroundings.zone; }
  /// Throws an `Error` where only constants are allowed.
  const Environment& environment() const;
};

/// Each subtask has its own copy, which may keep things such as a compiled pattern.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual std::unique_ptr<Kernel> copy() const = 0;
  /// Sets `result` at each of `rows`. If it throws, `frame.row` says where.
  virtual void run(Frame& frame, Rows rows, Column& result) = 0;
};

enum class Evaluation : std::uint8_t {
  /// The result is NULL if any argument is, and the kernel does not see such rows.
  strict,
  with_nulls,
  // The rest have no kernel. They evaluate an argument only for the rows that reach it.
  case_when,
  conjunction,
  disjunction,
  coalesce,
  /// A cast that changes no value.
  identity,
};

/// A function as it is bound to the types of one call.
struct Function {
  std::string name;
  std::shared_ptr<const Kernel> kernel = {};
  Evaluation evaluation = Evaluation::strict;
  bool deterministic = true;
  /// The kernel reads only this many arguments. It was made knowing the others, which are constants.
  std::size_t arguments_read = std::numeric_limits<std::size_t>::max();
};

namespace kernel_detail {

template <class Result>
void store(const Result& value, std::uint32_t row, Column& column) {
  if constexpr (std::same_as<Result, std::monostate>) {
    column.set_null(row);
  } else if constexpr (std::same_as<Result, ValueView> || std::same_as<Result, Value>) {
    std::visit([&](const auto& held) { store(held, row, column); }, value);
  } else if constexpr (requires { value.has_value(); }) {
    if (!value) return column.set_null(row);
    store(*value, row, column);
  } else if constexpr (std::same_as<Result, std::string>) {
    column.data<Text>()[row] = column.arena().keep(value);
  } else if constexpr (std::same_as<Result, const std::string*>) {
    if (value == nullptr) return column.set_null(row);
    store(*value, row, column);
  } else if constexpr (std::same_as<Result, Text> || std::same_as<Result, double> || std::same_as<Result, Int128>) {
    column.data<Result>()[row] = value;
  } else {
    static_assert(std::integral<Result>);
    column.data<Int>()[row] = static_cast<Int>(value);
  }
}

template <bool takes_frame, class... Argument>
struct Parameters {};

template <class... Argument>
Parameters<false, Argument...> parameters(void (*)(Argument...));
template <class... Argument>
Parameters<true, Argument...> parameters(void (*)(Frame&, Argument...));

template <class Result, class... Argument>
auto without_result(Result (*)(Argument...)) -> void (*)(Argument...);
template <class Result, class Lambda, class... Argument>
auto without_result(Result (Lambda::*)(Argument...)) -> void (*)(Argument...);
template <class Result, class Lambda, class... Argument>
auto without_result(Result (Lambda::*)(Argument...) const) -> void (*)(Argument...);
template <class Lambda>
auto without_result(const Lambda&) -> decltype(without_result(&Lambda::operator()));

template <class Compute>
class RowKernel final : public Kernel {
 public:
  explicit RowKernel(Compute compute) : compute_(std::move(compute)) {}

  std::unique_ptr<Kernel> copy() const override {
    // NOLINTNEXTLINE(modernize-make-unique): a `unique_ptr` for each of hundreds of kernels doubles the build time.
    return std::unique_ptr<Kernel>(static_cast<Kernel*>(new RowKernel(compute_)));
  }

  void run(Frame& frame, Rows rows, Column& result) override {
    using Signature = decltype(without_result(compute_));
    [&]<bool takes_frame, class... Argument>(Parameters<takes_frame, Argument...>) {
      [&]<std::size_t... index>(std::index_sequence<index...>) {
        loop<takes_frame>(frame, rows, result, frame.arguments[index]->template data<Argument>()...);
      }(std::index_sequence_for<Argument...>());
    }(decltype(parameters(Signature()))());
  }

 private:
  template <bool takes_frame>
  void loop(Frame& frame, Rows rows, Column& result, const auto*... values) {
    for (const std::uint32_t row : rows) {
      frame.row = row;
      if constexpr (takes_frame) {
        store(compute_(frame, values[row]...), row, result);
      } else {
        store(compute_(values[row]...), row, result);
      }
    }
  }

  Compute compute_;
};

}  // namespace kernel_detail

/// `compute` takes, if it likes, a `Frame&`, and then its first arguments as `Int`, `double`, `Int128` or `Text`.
/// It returns one of those, a `bool`, a `ValueView`, or a string or a pointer to one, which is copied; `Text` must be
/// part of an argument. An empty optional and a null pointer are NULL.
template <class Compute>
std::unique_ptr<Kernel> per_row(Compute compute) {
  return kernel_detail::RowKernel<Compute>(std::move(compute)).copy();
}

}  // namespace flow::sql
