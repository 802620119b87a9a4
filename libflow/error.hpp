#pragma once

#include <stdexcept>

namespace flow {

/// A fault that the user can mend. The text says what is wrong and where, then on an indented line what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace flow
