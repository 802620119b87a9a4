#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace flow {

/// The record type for a function's result. A view would outlive what it shows, so it becomes a string.
template <class Result, class Plain = std::decay_t<Result>>
using Owned =
    std::conditional_t<std::same_as<Plain, std::string_view> || std::same_as<Plain, const char*>, std::string, Plain>;

namespace function_traits {

template <class Result, class... Parameters>
auto last_parameter(const std::function<Result(Parameters...)>&)
    -> std::tuple_element_t<sizeof...(Parameters) - 1, std::tuple<std::remove_cvref_t<Parameters>...>>;

template <class Function, class Given>
auto collected_by() {
  if constexpr (!std::is_void_v<Given>) {
    return std::type_identity<Given>();
  } else {
    static_assert(
        requires(Function function) { std::function(function); },
        "flow: cannot tell what this function emits. Declare its last parameter as flow::Collector<Type>& "
        "and use no auto parameter, or name the type, as in flat_map<Type>(...)");
    using Last = decltype(last_parameter(std::function(std::declval<Function>())));
    static_assert(
        requires { typename Last::Value; },
        "flow: this function's parameters do not fit the stream's records, or its last one should be a "
        "flow::Collector<Result>& or a flow::Context<Result>&");
    return std::type_identity<typename Last::Value>();
  }
}

}  // namespace function_traits

/// `Given`, or if that is `void`, the record type of the `Collector` that the function takes last.
template <class Function, class Given>
using CollectedBy = typename decltype(function_traits::collected_by<Function, Given>())::type;

/// Calls a function that either returns one result or takes a collector last, in one way.
template <class Result, class Function, bool Returns>
struct Emitting {
  using Item = Result;

  Function function;

  template <class... Arguments>
  void operator()(auto& out, Arguments&&... arguments) {
    if constexpr (Returns) {
      out.emit(Item(function(std::forward<Arguments>(arguments)...)));
    } else {
      function(std::forward<Arguments>(arguments)..., out);
    }
  }
};

template <class Given, class... Parameters, class Function>
auto emitting(Function function) {
  if constexpr (std::invocable<Function&, Parameters...>) {
    static_assert(!std::is_void_v<std::invoke_result_t<Function&, Parameters...>>,
                  "flow: this function must return its result, or take a flow::Collector<Type>& last");
    return Emitting<Owned<std::invoke_result_t<Function&, Parameters...>>, Function, true>{std::move(function)};
  } else {
    return Emitting<CollectedBy<Function, Given>, Function, false>{std::move(function)};
  }
}

}  // namespace flow
