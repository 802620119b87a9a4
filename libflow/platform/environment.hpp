#pragma once

#include <chrono>
#include <cstdint>
#include <iosfwd>

#include "libflow/platform/file_system.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// Any thread may read it.
class Clock {
 public:
  virtual ~Clock() = default;

  /// The wall clock, which may jump.
  virtual Timestamp now() const = 0;
  /// Time since some fixed moment, for measuring.
  virtual std::chrono::nanoseconds elapsed() const = 0;
};

/// Any thread may draw from it.
class Random {
 public:
  virtual ~Random() = default;

  virtual std::uint64_t next() = 0;
};

/// All that a job can see of the machine. Nothing goes around it, so that a job can run in virtual time.
struct Environment {
  const Clock& clock;
  Random& random;
  FileSystem& files;
  /// Where `print()` writes.
  std::ostream& output;
};

/// This machine's clock, entropy, files and standard output.
Environment real_environment();

}  // namespace flow
