#include "tests/fuzz/fuzzed_file.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  flow::test::check_file({data, size}, "in.jsonl");
  return 0;
}
