#pragma once

#include <stdexcept>

namespace flow {

/// A fault that the user can mend. The text says what is wrong and where, then on an indented line what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault that may pass, such as a machine or a disk that does not answer. The job starts again from its last
/// checkpoint for as long as it lasts.
class Outage : public Error {
 public:
  using Error::Error;
};

}  // namespace flow
