#pragma once

#include <string>

#include "libflow/error.hpp"
#include "messages/origin.hpp"

namespace flow {

/// An exception that was thrown while one record was being handled.
class RecordError : public Error {
 public:
  RecordError(const std::string& message, Blame blame) : Error(message), blame_(blame) {}

  Blame blame() const { return blame_; }

 private:
  Blame blame_;
};

/// In a `catch` block: the exception as a `RecordError`, whatever its type.
RecordError current_error(Origin origin = {});

}  // namespace flow
