#pragma once

#include <cstdint>

namespace flow {

/// Actors with the same home exchange much data, so a scheduler should keep them on one thread.
struct HasHomeThread {
  virtual ~HasHomeThread() = default;

  std::uint32_t home = 0;
};

}  // namespace flow
