#include <random>

#include "libflow/formats/limits.hpp"
#include "tests/libflow/formats/reading.hpp"

namespace flow::test {
namespace {

const FileInput json{.path = "in.jsonl"};
const std::string tea = R"({"product":"Tea","quantity":2,"unit_price":1.50,"note":null})";

struct Basket {
  std::vector<Sale> sales;
};
BOOST_DESCRIBE_STRUCT(Basket, (), (sales))

std::string with_extra(const std::string& value) {
  return R"({"product":"Tea","extra":)" + value + R"(,"quantity":2,"unit_price":1.50})";
}

TEST_CASE("JSON keys bind in any order and spelling, and numbers may be strings") {
  const std::string line =
      GENERATE(as<std::string>(), R"({"unit_price":1.50,"quantity":2,"product":"Tea"})",
               R"( { "Product" : "Tea" , "QUANTITY" : 2.0 , "unit.price" : 150e-2 } )",
               R"({"pr\u006fduct":"T\u0065a","quantity":"2","unit_price":"1.50"})",
               with_extra(R"({"a":[1,-2.5e999,true,null,"\n",{}],"quantity":123456789012345678901234567890})"));
  CAPTURE(line);
  CHECK(read("\xEF\xBB\xBF" + tea + "\r\n \r\n" + line + "\n" + tea, json) == Rows{tea, tea, tea});
}

TEST_CASE("A line reads the same after one of its own shape as after one of another") {
  const std::string usual = R"({"product":"Tea", "id":70,"Quantity":2,"unit_price":1.50,"gift":false,"note":"é"} )";
  const std::string unlike = with_extra("[]");
  const std::array<std::string, 22> pieces = {"",  "\"",   "\\",   "\\n",      ",",    "}",   "{", "[1]",
                                              " ", "\t",   "0",    "7",        "-",    ".",   "e", "n",
                                              ":", "null", "true", "\xC3\xA9", "\xC3", "\x01"};
  const auto after = [](const std::string& first, const std::string& line) { return read(first + "\n" + line, json); };
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 6000; ++round) {
    std::string line = usual;
    for (auto edits = 1 + random() % 2; edits > 0; --edits) {
      const std::size_t position = random() % line.size();
      const std::size_t length = random() % 4;
      line.replace(position, length, pieces[random() % pieces.size()]);
    }
    const Rows after_usual = after(usual, line);
    CAPTURE(line);
    REQUIRE(after_usual.at(1) == after(unlike, line).at(1));
    accepted += after_usual.at(1).starts_with('{') ? 1 : 0;
  }
  CHECK(accepted > 400);
}

TEST_CASE("A recycled record keeps nothing of the row before") {
  CHECK(read(R"({"product":"Mug","quantity":1,"unit_price":9,"note":"gift"})"
             "\n" +
                 with_extra("0"),
             json)
            .at(1) == tea);
  CHECK(read<std::vector<int>>("[1,2]\n[]\n", json) == Rows{"[1,2]", "[]"});
}

TEST_CASE("A JSON number keeps all its digits in a decimal or a string") {
  CHECK(read<Decimal>("0.1000000000000000000000000001", json) == Rows{"0.1000000000000000000000000001"});
  CHECK(read<std::string>("12345678901234567890123.0", json) == Rows{R"("12345678901234567890123.0")"});
}

TEST_CASE("A malformed line is a bad record with its place and its bytes, and reading goes on") {
  MemoryFileSystem files;
  files.write(json.path, tea + "\n{oops\r\n" + tea + "\n");
  FileReader reader(files, json, list_file_splits(files, json, schema_of<Sale>(), {}).at(0), schema_of<Sale>(), {});
  Sale sale;
  CHECK(reader.next(&sale) == FileReader::Outcome::record);
  REQUIRE(reader.next(&sale) == FileReader::Outcome::bad_record);
  CHECK(reader.bad_record() == BadRecord{"in.jsonl", 2, "", R"("{oops" is not valid JSON)", "{oops"});
  CHECK(reader.next(&sale) == FileReader::Outcome::record);
  CHECK(reader.next(&sale) == FileReader::Outcome::end);
}

TEST_CASE("Damage makes a line bad even in a value that no field wants") {
  for (const char* value : {"tru",      "nul",      "01",      "1.",          "-",      "1e",       "+1",
                            "NaN",      "",         "[1,]",    "[1 2]",       "[1}",    R"({"a"})", R"({"a":1,})",
                            R"({a:1})", R"("a":1)", R"("\x")", R"({"\x":1})", "\"\t\"", "\"a",      "'a'"}) {
    CAPTURE(value);
    CHECK_THAT(read(with_extra(value), json).at(0), mentions("is not valid JSON"));
  }
  CHECK_THAT(read(with_extra(R"({"long":")" + std::string(99, 'x') + R"(","b":NaN})"), json).at(0), mentions(":NaN}"));
  CHECK_THAT(read(with_extra("\"\xE9\""), json).at(0), mentions("is not UTF-8"));
}

TEST_CASE("A JSON line must hold exactly one whole value") {
  for (std::size_t length = 1; length < tea.size(); ++length) {
    CHECK_THAT(read(tea.substr(0, length) + "\n" + tea, json).at(0), mentions("in.jsonl:1:"));
  }
  for (const std::string& more : {tea, std::string(","), std::string("}")}) {
    CHECK_THAT(read(tea + more, json).at(0), mentions("is not valid JSON"));
  }
  for (const char* line : {"1,2", "1]", "1],[2", "1 2"})
    CHECK_THAT(read<int>(line, json).at(0), mentions("is not valid JSON"));
}

TEST_CASE("A missing, null or misshapen JSON value is named by its path") {
  const auto fault = [](const std::string& sale) {
    return read<Basket>(R"({"sales":[)" + tea + "," + sale + "]}", json).at(0);
  };
  CHECK_THAT(fault(R"({"product":"a","unit_price":1})"), mentions(R"(column "sales.1.quantity": is missing)"));
  CHECK_THAT(fault(R"({"product":null})"), mentions(R"(column "sales.1.product": is null)"));
  CHECK_THAT(fault(R"({"quantity":[1]})"), mentions("has an array in place of a single value"));
  CHECK_THAT(fault("7"), mentions(R"(column "sales.1": has "7" in place of an object)"));
  CHECK_THAT((read<std::pair<int, int>>("[1]", json).at(0)), mentions("has 1 items in place of 2"));
}

TEST_CASE("An exact JSON key wins over a loose one wherever it comes, and a tie is a bad record") {
  const auto with = [](const std::string& keys) {
    return read(R"({"product":"Tea","unit_price":1.50,)" + keys + "}", json).at(0);
  };
  CHECK(with(R"("Quantity":"many","quantity":2)") == tea);
  CHECK(with(R"("quantity":2,"Quantity":3)") == tea);
  CHECK_THAT(with(R"("Quantity":"many")"), mentions(R"(column "Quantity": "many" is not an integer)"));
  CHECK_THAT(with(R"("Quantity":2,"QUANTITY":3)"), mentions("second key"));
  CHECK_THAT(with(R"("quantity":2,"quantity":3)"), mentions("second key"));
}

TEST_CASE("A field can be read from a JSON key of another name") {
  CHECK(read(R"({"product":"Tea","n":2,"quantity":9,"unit_price":1.50})",
             {.path = "in.jsonl", .columns = {{"quantity", "n"}}}) == Rows{tea});
}

TEST_CASE("JSON nested past the limit is a bad record") {
  const auto nested = [](std::size_t depth) {
    return with_extra(std::string(depth - 1, '[') + std::string(depth - 1, ']'));
  };
  CHECK(read(nested(formats::max_json_depth), json) == Rows{tea});
  CHECK_THAT(read(nested(formats::max_json_depth + 1), json).at(0), mentions("nested more than 128 deep"));
  CHECK_THAT(read(nested(100'000), json).at(0), mentions("nested more than 128 deep"));
}

TEST_CASE("JSON that is not one object a line is refused as a whole") {
  CHECK_THROWS_WITH(read("[" + tea + "]", json), mentions("one JSON array"));
  CHECK_THROWS_WITH(read("{\n  \"product\": \"Tea\"\n}\n", json), mentions("several lines"));
  CHECK_THROWS_WITH(read("product,quantity\n", json), mentions(".csv()"));
}

}  // namespace
}  // namespace flow::test
