#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libflow/formats/file_reader.hpp"
#include "libflow/formats/record_writer.hpp"
#include "libflow/time/time_text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/memory_file_system.hpp"

namespace flow::test {

struct Sale {
  std::string product;
  int quantity = 0;
  Decimal unit_price;
  std::optional<std::string> note;
};
BOOST_DESCRIBE_STRUCT(Sale, (), (product, quantity, unit_price, note))

/// Each record as JSON, which shows every value exactly, and each bad record as its message.
using Rows = std::vector<std::string>;

template <class T>
std::string written(const T& record, Format format = Format::json_lines) {
  std::string line;
  RecordWriter(format, schema_of<T>(), {}).append(&record, line);
  line.pop_back();
  return line;
}

template <class T>
Rows read_files(FileSystem& files, const FileInput& input, const TimeZone& zone = {}) {
  Rows rows;
  T record{};
  for (const FileSplit& split : list_file_splits(files, input, schema_of<T>(), zone)) {
    FileReader reader(files, input, split, schema_of<T>(), zone);
    for (auto outcome = reader.next(&record); outcome != FileReader::Outcome::end; outcome = reader.next(&record)) {
      rows.push_back(outcome == FileReader::Outcome::record ? written(record) : to_string(reader.bad_record()));
    }
  }
  return rows;
}

/// Reads `content` as the file at `input.path`.
template <class T = Sale>
Rows read(std::string_view content, const FileInput& input, const TimeZone& zone = {}) {
  MemoryFileSystem files;
  files.write(input.path, content);
  return read_files<T>(files, input, zone);
}

}  // namespace flow::test
