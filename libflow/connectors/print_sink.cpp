#include "libflow/connectors/print_sink.hpp"

#include <ostream>
#include <syncstream>

#include "libflow/error.hpp"

namespace flow {

void print_lines(const std::string& lines, const Environment& environment) {
  std::osyncstream out(environment.output);
  out << lines << std::flush_emit;
  if (!out) throw Error("cannot write to standard output");
}

}  // namespace flow
