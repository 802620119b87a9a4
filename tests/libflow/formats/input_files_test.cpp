#include "libflow/formats/file_listing.hpp"
#include "tests/libflow/formats/reading.hpp"

namespace flow::test {
namespace {

using namespace std::string_literals;

// Each holds "value\n1\nx\n2\n".
const std::string gzipped =
    "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\x2B\x4B\xCC\x29\x4D\xE5\x32\xE4\xAA\xE0\x32\xE2\x02\x00\x15\x44\x43\x47\x0C\x00\x00\x00"s;
const std::string zstd_packed = "\x28\xB5\x2F\xFD\x20\x0C\x61\x00\x00\x76\x61\x6C\x75\x65\x0A\x31\x0A\x78\x0A\x32\x0A"s;

TEST_CASE("A compressed file reads as its content, with true line numbers, whatever its name") {
  const std::string packed = GENERATE(gzipped, zstd_packed);
  CHECK(read<int>(packed, {.path = "in.csv.gz", .split_bytes = 4}) ==
        Rows{"1", R"(in.csv.gz:3: column "value": "x" is not an integer)", "2"});
  CHECK(read<std::string>(packed + packed, {.path = "in"}).size() == 8);
}

TEST_CASE("A compressed file that is cut short anywhere is refused") {
  const std::string packed = GENERATE(gzipped, zstd_packed);
  for (std::size_t size = 4; size < packed.size(); ++size) {
    CHECK_THROWS_WITH(read<int>(packed.substr(0, size), {.path = "in"}), mentions("in is damaged"));
  }
}

TEST_CASE("The remainder of a compressed file resumes after the row last returned") {
  MemoryFileSystem files;
  const FileInput input{.path = "in"};
  files.write(input.path, gzipped);
  FileSplit rest = list_file_splits(files, input, schema_of<std::string>(), {}).at(0);
  Rows lines;
  while (rest.begin < rest.end) {
    FileReader reader(files, input, rest, schema_of<std::string>(), {});
    REQUIRE(reader.next(&lines.emplace_back()) == FileReader::Outcome::record);
    rest = reader.remainder();
  }
  CHECK(lines == Rows{"value", "1", "x", "2"});
}

TEST_CASE("An encoding says how to read text that is not UTF-8") {
  const auto read_in = [](const std::string& encoding, const std::string& bytes) {
    return read<std::string>(bytes, {.path = "in", .encoding = encoding});
  };
  CHECK(read_in("windows-1252", "caf\xE9 \x80\n") == Rows{"\"café €\""});
  CHECK(read_in("UTF-16", "\xFF\xFEx\0\r\0\n\0\xE9\0"s) == Rows{"\"x\"", "\"é\""});
  CHECK_THROWS_WITH(read_in("windows-1252", "a\n\x81\n"), mentions("in is not windows-1252 on line 2"));
  CHECK_THROWS_WITH(read_in("klingon", "a\n"), mentions("\"klingon\" is not an encoding"));
}

TEST_CASE("A character may lie across two of the recoder's buffers") {
  std::string text = "a";
  for (int count = 0; count < 100'000; ++count) text += "\x82\xA0";
  const Rows rows = read<std::string>(text, {.path = "in", .encoding = "SHIFT_JIS"});
  CHECK(rows.at(0).size() == 3 + 3 * 100'000);
}

TEST_CASE("A pattern takes the files that it matches, each once") {
  MemoryFileSystem files;
  for (const char* path : {"in/a.csv", "in/b.txt", "in/.c.csv", "in/2024/d.csv", "in/2024/01/e.csv", "in/_tmp/f.csv",
                           "[x]/g.csv", "h.csv"}) {
    files.write(path, "1\n");
  }
  const auto matched = [&](const std::string& pattern) {
    const auto found = list_input_files(files, pattern);
    Rows paths;
    for (const FileInfo& file : found.value()) paths.push_back(file.path);
    return paths;
  };
  CHECK(matched("in/*.csv") == Rows{"in/a.csv"});
  CHECK(matched("in/[ab].???") == Rows{"in/a.csv", "in/b.txt"});
  CHECK(matched("in/20*") == Rows{"in/2024/01/e.csv", "in/2024/d.csv"});
  CHECK(matched("in/**/*.csv") == Rows{"in/2024/01/e.csv", "in/2024/d.csv", "in/a.csv"});
  CHECK(matched("in/**").size() == 4);
  CHECK(matched("*/_tmp/*") == Rows{"in/_tmp/f.csv"});
  CHECK(matched("[x]/*.csv") == Rows{"[x]/g.csv"});
  CHECK(matched("*.csv") == Rows{"h.csv"});
  CHECK_THROWS_WITH(read_files<int>(files, {.path = "in/*.json"}), mentions("in/*.json: no file matches"));
}

TEST_CASE("An output folder is within a pattern only if its parts could match") {
  CHECK(input_includes("*", "out"));
  CHECK(input_includes("**/*.csv", "out/totals"));
  CHECK_FALSE(input_includes("*.csv", "out"));
  CHECK_FALSE(input_includes("**/*.csv", "_out"));
  CHECK_FALSE(input_includes("**/orders-*.csv", "out"));
}

}  // namespace
}  // namespace flow::test
