#pragma once

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "libflow/error.hpp"
#include "libflow/formats/file_reader.hpp"
#include "libflow/formats/record_writer.hpp"
#include "tests/support/memory_file_system.hpp"

namespace flow::test {

struct Inner {
  std::optional<double> x;
  std::optional<bool> y;
};
BOOST_DESCRIBE_STRUCT(Inner, (), (x, y))

/// Short names and optional fields, so that a fuzzer soon finds rows that are good.
struct Fuzzed {
  std::int32_t a = 0;
  std::optional<std::string> b;
  std::optional<Decimal> c;
  std::optional<Timestamp> d;
  std::optional<std::vector<std::int64_t>> e;
  std::optional<std::map<std::string, Inner>> f;
};
BOOST_DESCRIBE_STRUCT(Fuzzed, (), (a, b, c, d, e, f))

inline void require(bool property) {
  if (!property) std::abort();
}

/// The good records of the file, as JSON Lines.
inline std::string good_records(std::string_view content, const FileInput& input) {
  MemoryFileSystem files;
  files.write(input.path, content);
  RecordWriter writer(Format::json_lines, schema_of<Fuzzed>(), {});
  std::string lines;
  Fuzzed record;
  for (const FileSplit& split : list_file_splits(files, input, schema_of<Fuzzed>(), {})) {
    FileReader reader(files, input, split, schema_of<Fuzzed>(), {});
    for (auto outcome = reader.next(&record); outcome != FileReader::Outcome::end; outcome = reader.next(&record)) {
      if (outcome == FileReader::Outcome::record) writer.append(&record, lines);
    }
  }
  return lines;
}

/// A file is refused with an `Error`, or reads alike however it is cut, as records that can be written and read again.
inline void check_file(std::string_view content, const std::string& path) {
  std::string lines;
  try {
    lines = good_records(content, {.path = path});
  } catch (const Error&) {
    return;
  }
  require(good_records(content, {.path = path, .split_bytes = content.size() / 2 + 1}) == lines);
  require(good_records(lines, {.path = "again.jsonl"}) == lines);
}

}  // namespace flow::test
