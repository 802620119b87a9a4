#pragma once

#include <cstddef>
#include <cstdint>

namespace flow::sql {

enum class JoinKind : std::uint8_t {
  inner,
  left,
  right,
  full,
  /// The left rows that have a partner.
  semi,
  /// Those that have none.
  anti,
  /// All left rows, and a BOOLEAN that says which have one.
  mark,
};

inline constexpr std::size_t left_side = 0;
inline constexpr std::size_t right_side = 1;

/// Whether the result has the right's columns.
constexpr bool gives_pairs(JoinKind kind) { return kind < JoinKind::semi; }

/// Whether a row of that side can be in the result by itself.
constexpr bool gives_single_rows(JoinKind kind, std::size_t side) {
  if (side == right_side) return kind == JoinKind::right || kind == JoinKind::full;
  return kind != JoinKind::inner && kind != JoinKind::right;
}

}  // namespace flow::sql
