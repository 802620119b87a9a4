#include <random>
#include <set>

#include "libflow/formats/csv/row_boundary.hpp"
#include "tests/libflow/formats/reading.hpp"

namespace flow::test {
namespace {

using namespace std::string_literals;
using formats::max_record_bytes;

const std::string tea = R"({"product":"Tea","quantity":2,"unit_price":1.50,"note":null})";

/// Its second note holds what would be a good row, were it not within quotes.
const std::string awkward_csv =
    "\xEF\xBB\xBF\"product\",\"quantity\",\"unit_price\",\"note\"\r\n"
    "Tea,2,1.50,\"a, b\"\r\n"
    "Mug,1,12.25,\"see\r\nPot,9,9.99,\"\"x\"\"\r\n\"\r\n"
    "5\" nail,oops,0.01,\r\n"
    "\"\r\nJug\",3,4,\r\n"
    "\r\n";

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

TEST_CASE("A CSV file reads alike, with true line numbers, wherever it is cut") {
  const Rows expected = {R"({"product":"Tea","quantity":2,"unit_price":1.50,"note":"a, b"})",
                         R"({"product":"Mug","quantity":1,"unit_price":12.25,"note":"see\nPot,9,9.99,\"x\"\n"})",
                         R"(in.csv:6: column "quantity": "oops" is not an integer)",
                         R"({"product":"\nJug","quantity":3,"unit_price":4,"note":null})"};
  for (std::uint64_t bytes = 1; bytes <= awkward_csv.size(); ++bytes) {
    CAPTURE(bytes);
    REQUIRE(read(awkward_csv, {.path = "in.csv", .split_bytes = bytes}) == expected);
  }
}

TEST_CASE("A JSON Lines file reads alike wherever it is cut") {
  const std::string content = tea + "\n\n{oops\n" + tea;
  for (std::uint64_t bytes = 1; bytes <= content.size(); ++bytes) {
    REQUIRE(read(content, {.path = "in", .split_bytes = bytes}) ==
            Rows{tea, R"(in:3: "{oops" is not valid JSON)", tea});
  }
}

TEST_CASE("A row start deduced from any line of a CSV file is never within quotes") {
  const std::vector<std::string> cells = {"a",           "", "5\"", "\"\"", "\"\n\"", "\",\n,\"", "\"\"\"\n\"\"\"",
                                          "\"a\nb,c\n\""};
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    std::string content;
    std::set<std::uint64_t> row_starts;
    for (int row = 0; row < 8; ++row) {
      (content += cells[random() % cells.size()]) += ',';
      (content += cells[random() % cells.size()]) += '\n';
      row_starts.insert(content.size());
    }
    MemoryFileSystem files;
    files.write("in.csv", content);
    const formats::OpenFile file(files, "in.csv");
    for (auto at = content.find('\n'); at != std::string::npos; at = content.find('\n', at + 1)) {
      CAPTURE(content, at);
      REQUIRE(row_starts.contains(formats::deduce_row(file, {}, at + 1).value()));
    }
  }
}

TEST_CASE("A large CSV file is cut in equal pieces without being read through") {
  const std::string row = "Tea,2,1.50,\"" + std::string(500, 'x') + "\n" + std::string(500, 'x') + "\"\n";
  MemoryFileSystem files;
  files.write("in.csv", repeated(row, 36'001));
  const auto splits = list_file_splits(files, {.path = "in.csv", .split_bytes = 32 << 20}, schema_of<Sale>(), {});
  REQUIRE(splits.size() == 2);
  CHECK(splits[0].end == 18'001 * row.size());
  CHECK(splits[1].begin == splits[0].end);
  CHECK(files.bytes_read() < 1 << 20);
}

TEST_CASE("The remainder of a split resumes after the row last returned") {
  MemoryFileSystem files;
  const FileInput input{.path = "in.csv"};
  files.write(input.path, awkward_csv);
  FileSplit rest = list_file_splits(files, input, schema_of<Sale>(), {}).at(0);
  std::vector<std::uint64_t> lines;
  for (Sale sale;;) {
    FileReader reader(files, input, rest, schema_of<Sale>(), {});
    CHECK(reader.remainder().begin == rest.begin);
    CHECK(reader.remainder().end == rest.end);
    if (reader.next(&sale) == FileReader::Outcome::end) break;
    lines.push_back(line_at(files, input.path, reader.record_offset()));
    rest = reader.remainder();
  }
  CHECK(lines == std::vector<std::uint64_t>{2, 3, 6, 7});
}

TEST_CASE("Many bad rows cost one more pass over the file") {
  MemoryFileSystem files;
  const std::string content = "value\n" + repeated(std::string(200, 'x') + "\n", 5000);
  files.write("in.csv", content);
  const Rows rows = read_files<int>(files, {.path = "in.csv"});
  CHECK_THAT(rows.at(4999), mentions("in.csv:5001:"));
  CHECK(files.bytes_read() < 3 * content.size());
}

TEST_CASE("A folder is read with its sub-folders in name order, but not its hidden files") {
  MemoryFileSystem files;
  files.write("in/c.jsonl", "3\n");
  files.write("in/b/x.CSV", "value\n2\n");
  files.write("in/a", "1\n");
  files.write("in/empty.csv", "");
  for (const char* hidden : {"in/.part", "in/_SUCCESS", "in/_temporary/x.csv"}) files.write(hidden, "9\n");
  CHECK(read_files<int>(files, {.path = "in"}) == Rows{"1", "2", "3"});
  CHECK_THROWS_WITH(read_files<int>(files, {.path = "out"}), mentions("cannot read out: no such file or folder"));
}

TEST_CASE("Text is read a line at a time as it is") {
  const Rows rows = read<std::string>(" a,\"b\r\n\n\xFF\n{}", {.path = "app.log"});
  REQUIRE(rows.size() == 4);
  CHECK(Rows{rows[0], rows[1], rows[3]} == Rows{R"(" a,\"b")", R"("")", R"("{}")"});
  CHECK_THAT(rows[2], mentions(R"(app.log:3: "\xff" is not UTF-8)"));
  CHECK_THROWS_WITH(read("a\n", {.path = "app.log", .format = Format::text}), mentions("only a std::string"));
}

TEST_CASE("A file that is not text is refused with what it is") {
  const FileInput input{.path = "in.csv"};
  CHECK_THROWS_WITH(read("\x1F\x8B\x08", input), mentions("in.csv is damaged: it ends too early"));
  CHECK_THROWS_WITH(read("PK\x03\x04", input), mentions("spreadsheet"));
  CHECK_THROWS_WITH(read("\xFF\xFEp\0"s, input), mentions("UTF-16"));
  CHECK_THROWS_WITH(read("p\0r\0o\0\n\0"s, input), mentions("UTF-16"));
  CHECK_THROWS_WITH(read("\x89PNG\r\n\x1A\n\0"s, input), mentions("binary"));
}

TEST_CASE("A record past the size limit is refused without reading the rest of it") {
  const auto [path, start] =
      GENERATE(std::pair{"in.csv", "Tea,2,1.50,\nTea,2,1.50,\"\n"s}, std::pair{"in.jsonl", tea + "\n{"});
  MemoryFileSystem files;
  files.write(path, start + std::string(2 * max_record_bytes, 'x'));
  CHECK_THROWS_WITH(read_files<Sale>(files, {.path = path}),
                    mentions(":2: the record is longer than the limit of 16 MiB"));
  CHECK(files.bytes_read() < max_record_bytes + (1 << 20));
}

TEST_CASE("A file that has shrunk since it was listed is an error") {
  MemoryFileSystem files;
  files.write("in.jsonl", "1\n");
  int record = 0;
  FileReader reader(files, {.path = "in.jsonl"}, {"in.jsonl", 0, 4}, schema_of<int>(), {});
  CHECK_THROWS_WITH(reader.next(&record), mentions("has shrunk"));
}

}  // namespace
}  // namespace flow::test
