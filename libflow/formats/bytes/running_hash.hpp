#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "libflow/platform/file_system.hpp"

namespace flow::formats {

/// The XXH3 of all the bytes that it has been given.
class RunningHash {
 public:
  RunningHash();
  RunningHash(const RunningHash&) = delete;
  RunningHash& operator=(const RunningHash&) = delete;
  ~RunningHash();

  void add(std::string_view bytes);
  std::uint64_t value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Empty if the file ends before `end`.
std::optional<std::uint64_t> hash_range(InputFile& file, std::uint64_t begin, std::uint64_t end);

}  // namespace flow::formats
