#include "libflow/formats/bad_record.hpp"

#include <fmt/core.h>

#include "libflow/formats/values/fault.hpp"

namespace flow {

std::string to_string(const BadRecord& record) {
  return fmt::format("{}:{}: {}", record.file, record.line, to_string(formats::Fault{record.column, record.cause}));
}

}  // namespace flow
