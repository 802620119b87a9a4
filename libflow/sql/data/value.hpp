#pragma once

#include <compare>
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

inline bool is_null(const Value& value) { return value.index() == 0; }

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
