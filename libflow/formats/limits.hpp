#pragma once

// Bounds on what one record may take, so that a damaged file cannot use up the memory or the stack.

#include <cstddef>

namespace flow::formats {

inline constexpr std::size_t max_record_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_csv_cells = 65'536;
inline constexpr int max_json_depth = 128;

}  // namespace flow::formats
