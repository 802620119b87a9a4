#include <cstddef>
#include <string>

#include "libflow/sql/session.hpp"

// Any script must either be planned or be refused with an `Error`. No job runs, so nothing is read or written.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string script(data, size);
  flow::sql::is_complete(script);
  try {
    flow::sql::Session session;
    for (const flow::sql::Statement& statement : flow::sql::parse_script(script)) session.execute(statement);
  } catch (const flow::Error&) {
    return 0;
  }
  return 0;
}
