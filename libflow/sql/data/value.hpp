#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "libflow/sql/data/type.hpp"
#include "libflow/types/decimal.hpp"

namespace flow::sql {

using Int = std::int64_t;
using Text = std::string_view;

/// One value that owns its memory, held as its type's `Storage` says. The first alternative is NULL.
using Value = std::variant<std::monostate, Int, double, Int128, std::string>;

/// The same with text that lies elsewhere.
using ValueView = std::variant<std::monostate, Int, double, Int128, Text>;

inline bool is_null(const Value& value) { return value.index() == 0; }
inline bool is_null(const ValueView& value) { return value.index() == 0; }

inline ValueView view_of(const Value& value) {
  return std::visit([](const auto& held) { return ValueView(held); }, value);
}

inline Value copy_of(const ValueView& value) {
  return std::visit(
      []<class T>(T held) { return Value(std::conditional_t<std::same_as<T, Text>, std::string, T>(held)); }, value);
}

/// Calls `visit` with a zero of the C++ type that stands for `storage`.
decltype(auto) with_storage(Storage storage, auto&& visit) {
  switch (storage) {
    case Storage::integer: return visit(Int{});
    case Storage::floating: return visit(double{});
    case Storage::wide: return visit(Int128{});
    case Storage::text: break;
  }
  return visit(Text{});
}

}  // namespace flow::sql
