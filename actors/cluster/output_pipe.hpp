#pragma once

#include <string>

#include "actors/transport/descriptor.hpp"

namespace flow {

/// A pipe from a worker's standard output or error. It gives whole lines, so those of several workers do not mix.
class OutputPipe {
 public:
  OutputPipe();

  /// For the worker.
  Descriptor take_writing_end() { return std::move(writing_end_); }
  /// Negative once the other end is closed.
  int descriptor() const { return reading_end_.get(); }

  /// All that is in the pipe now, up to its last line break. It does not wait.
  std::string read_lines();
  std::string take_unfinished_line() { return std::exchange(unfinished_, {}); }

 private:
  Descriptor reading_end_;
  Descriptor writing_end_;
  std::size_t capacity_ = 0;
  std::string unfinished_;
};

}  // namespace flow
