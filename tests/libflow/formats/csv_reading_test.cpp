#include "libflow/formats/limits.hpp"
#include "tests/libflow/formats/reading.hpp"

namespace flow::test {
namespace {

const FileInput csv{.path = "in.csv"};
const std::string header = "product,quantity,unit_price,note\n";
const std::string tea = R"({"product":"Tea","quantity":2,"unit_price":1.50,"note":null})";
const std::string mug = R"({"product":"Mug","quantity":1,"unit_price":12.25,"note":"a, b"})";

struct Person {
  std::string name;
  std::string city;
};
BOOST_DESCRIBE_STRUCT(Person, (), (name, city))

/// What one cell reads as, or why it does not.
template <class T>
std::string cell(const std::string& text, FileInput input = csv, const TimeZone& zone = {}) {
  input.separator = '|';
  return read<T>("value|other\n" + text + "|x\n", input, zone).at(0);
}

TEST_CASE("CSV files as people save them read as the clean file does") {
  const std::string content = GENERATE(
      as<std::string>(), header + "Tea,2,1.50,\nMug,1,12.25,\"a, b\"\n", "Tea,2,1.50,\nMug,1,12.25,\"a, b\"",
      "\xEF\xBB\xBFproduct,quantity,unit_price,note\r\nTea,2,1.50,\r\nMug,1,12.25,\"a, b\"\r\n\r\n",
      "product,quantity,unit_price,note\rTea,2,1.50,\rMug,1,12.25,\"a, b\"\r",
      "Product;Quantity;Unit Price;Note\nTea;2;1,50;\nMug;1;12,25;a, b\n", "Tea;2;1,50\nMug;1;12,25;a, b\n",
      "product\tquantity\tunit.price\tnote\nTea\t2\t1.50\t\nMug\t1\t12.25\ta, b\n",
      "sep=:\nproduct:quantity:UnitPrice:note\nTea:2:1.50:\nMug:1:12.25:a, b\n",
      "Sales in May,,,\nExported,2024-06-01\n\n" + header + "Tea,2,1.50,\n,,,\n  \nMug,1,12.25,\"a, b\"\n,,,\n",
      "product, quantity, unit_price, note\nTea , 2, 1.50, \n Mug, 1, 12.25, \"a, b\" \n",
      "note,id,unit_price,quantity,product\n,7,1.50,2.0,Tea\n\"a, b\",8,12.25,+1,Mug\n",
      "product,quantity,unit_price,note,\nTea,2,1.50\nMug,1,12.25,\"a, b\",,\n",
      "\"product\",\"quantity\",\"unit_price\",\"note\"\n\"Tea\",\"2\",\"1.50\",\"\"\n\"Mug\",\"1\",\"12.25\",\"a, "
      "b\"");
  CAPTURE(content);
  CHECK(read(content, csv) == Rows{tea, mug});
}

TEST_CASE("CSV text keeps its spaces, stray quotes and quoted line breaks") {
  CHECK(read<Person>("name,city\n 5\" nail ,\"two\n\"\"lines\"\"\"\nNA,\n", csv) ==
        Rows{R"({"name":" 5\" nail ","city":"two\n\"lines\""})", R"({"name":"NA","city":""})"});
}

TEST_CASE("A file with no rows gives no records") {
  CHECK(read(GENERATE(as<std::string>(), "", "\xEF\xBB\xBF", "\n \n", header), csv).empty());
}

TEST_CASE("An exact column name wins over a loose one, and a tie is an error") {
  CHECK(read<Person>("Name,name,CITY\na,b,c\n", csv) == Rows{R"({"name":"b","city":"c"})"});
  CHECK_THROWS_WITH(read<Person>("Name,NAME,city\na,b,c\n", csv), mentions(R"("Name", "NAME")"));
  CHECK_THROWS_WITH(read<Person>("name,name,city\na,b,c\n", csv), mentions("more than one way"));
}

TEST_CASE("A header that lacks a required column is an error, until the column is named") {
  const std::string content = "product,qty,unit_price\nTea,2,1.50\n";
  CHECK_THROWS_WITH(read(content, csv),
                    mentions(R"(in.csv:1: no column for "quantity"; the columns are "product", "qty", "unit_price")"));
  CHECK(read(content, {.path = "in.csv", .columns = {{"quantity", "Qty"}}}) == Rows{tea});
  CHECK_THROWS_WITH(read(content, {.path = "in.csv", .columns = {{"qty", "quantity"}}}), mentions(R"(no field "qty")"));
}

TEST_CASE("A first row that could be a header or data asks which it is") {
  CHECK_THROWS_WITH(read<Person>("Ada,London\n", csv), mentions(".header(false)"));
  CHECK(read<Person>("Ada,London\n", {.path = "in.csv", .header = false}) == Rows{R"({"name":"Ada","city":"London"})"});
  CHECK_THROWS_WITH(read<int>("count\n1\n", csv), mentions(".header(true)"));
  CHECK(read<int>("count\n1\n", {.path = "in.csv", .header = true}) == Rows{"1"});
}

TEST_CASE("Data is never dropped as a title or as a header") {
  CHECK_THROWS_WITH(read("Tea,2,1.50,\n" + header + "Tea,2,1.50,\n", csv),
                    mentions("in.csv:1: this row looks like data"));
  CHECK(read("Tea,2,1.50,note\n", csv).size() == 1);
  CHECK(read("Tea,two,1.50\nTea,2,1.50\n", csv) ==
        Rows{R"(in.csv:1: column "quantity": "two" is not an integer)", tea});
}

TEST_CASE("Without a header, surplus columns are ignored only on request") {
  CHECK_THROWS_WITH(read("Tea,2,1.50,,9\n", csv), mentions("5 cells for 4 fields"));
  CHECK(read("Tea,2,1.50,,9\n", {.path = "in.csv", .header = false}) == Rows{tea});
}

TEST_CASE("Reading goes on after a damaged CSV row, which is named by its line") {
  CHECK(
      read(header + "Tea,2\n\"a\nb\",2,1,50,x\n\"Tea\"s,2,1\nCaf\xE9,2,1\nTea,,1\nTea,2,1.50\n\"Tea,2\n", csv) ==
      Rows{
          "in.csv:2: the row has 2 cells in place of 4",
          "in.csv:3: the row has 5 cells in place of 4; a value that holds the separator needs quotes",
          "in.csv:5: text follows a closing quote; a quote within quotes must be doubled",
          R"~(in.csv:6: column "product": "Caf\xe9" is not UTF-8; say what it is, as in .encoding("windows-1252") or SQL's 'source.encoding')~",
          R"(in.csv:7: column "quantity": is empty; to allow that, make the field a std::optional)", tea,
          "in.csv:9: a quote opens a cell and is never closed"});
  CHECK_THAT(read(header + std::string(formats::max_csv_cells, ',') + "x", csv).at(0),
             mentions("more than 65536 cells"));
}

TEST_CASE("A message shortens its input and escapes control characters") {
  CHECK(cell<int>("\x1B[1m" + std::string(100, 'x')) ==
        R"(in.csv:2: column "value": "\x1b[1m)" + std::string(56, 'x') + R"("... is not an integer)");
}

TEST_CASE("An integer must be whole and in range") {
  CHECK(cell<int>("17850.0") == "17850");
  CHECK(cell<int>("-1e3") == "-1000");
  CHECK(cell<std::uint64_t>("18446744073709551615") == "18446744073709551615");
  CHECK(cell<std::int64_t>("-9223372036854775808") == "-9223372036854775808");
  CHECK_THAT(cell<int>("1.5"), mentions("is not an integer"));
  CHECK_THAT(cell<std::int8_t>("128"), mentions("-128 to 127"));
  CHECK_THAT(cell<unsigned>("-1"), mentions("0 to 4294967295"));
}

TEST_CASE("Only an optional field can be null") {
  for (const char* text : {"", " ", "NA", "null"}) {
    CHECK(cell<std::optional<int>>(text) == "null");
    CHECK_THAT(cell<int>(text), mentions("in.csv:2"));
  }
  CHECK_THAT(cell<std::optional<int>>("#REF!"), mentions("is not an integer"));
  CHECK(cell<std::optional<std::string>>("NA") == R"("NA")");
}

TEST_CASE("Thousands marks and decimal commas are read where they have one meaning") {
  for (const char* text : {"1,234.5", "1.234,5", "1234,5", "1 234,5", "1\u00A0234,5", "1'234.5"}) {
    CHECK(cell<Decimal>(text) == "1234.5");
  }
  CHECK(cell<int>("1,234,567") == "1234567");
  CHECK(cell<double>("0,125") == "0.125");
  for (const char* text : {"12,34,5", "1.2.3", "1 2", "+-1", "1,234.567,8"})
    CHECK_THAT(cell<double>(text), mentions("is not a number"));
}

TEST_CASE("A number with two readings asks for the decimal mark") {
  CHECK_THAT(cell<double>("1,234"), mentions(".decimal_mark("));
  CHECK(cell<double>("1,234", {.path = "in.csv", .decimal_mark = '.'}) == "1234");
  CHECK(cell<double>("1,234", {.path = "in.csv", .decimal_mark = ','}) == "1.234");
  CHECK(cell<double>("1.234") == "1.234");
  CHECK_THAT(read<int>("value;other\n1.000;x\n", csv).at(0), mentions(".decimal_mark("));

  const Rows with_commas = read<double>("value;other\n2,5;x\n1,234;x\n1.234;x\n", csv);
  CHECK(with_commas.at(1) == "1.234");
  CHECK_THAT(with_commas.at(2), mentions(".decimal_mark("));
}

TEST_CASE("A time format says how to read dates and numbers that need one") {
  const auto as = [](const char* format) { return FileInput{.path = "in.csv", .time_format = format}; };
  CHECK_THAT(cell<Timestamp>("03/04/2024"), mentions(".time_format("));
  CHECK_THAT(cell<Timestamp>("20240301095919"), mentions("%Y%m%d%H%M%S"));
  CHECK(cell<Timestamp>("20240301095919", as("%Y%m%d%H%M%S")) == R"("2024-03-01 09:59:19")");
  CHECK_THAT(cell<Timestamp>("45352.416"), mentions("spreadsheet"));
  CHECK_THAT(cell<Timestamp>("01.03.2024 09:59:19"), mentions("%d.%m.%Y"));
  CHECK(cell<Timestamp>("03/04/2024", as("%d/%m/%Y")) == R"("2024-04-03 00:00:00")");
  CHECK(cell<Timestamp>("2024-04-03", as("%d/%m/%Y")) == R"("2024-04-03 00:00:00")");
  CHECK(cell<Timestamp>("20240403", as("%Y%m%d")) == R"("2024-04-03 00:00:00")");
  CHECK(cell<Timestamp>("3/4/2024 10:00:01.5", as("%m/%d/%Y %T"), TimeZone::named("+02:00")) ==
        R"("2024-03-04 08:00:01.500")");
  CHECK(cell<Timestamp>("3/4/2024 10:00 +0100", as("%m/%d/%Y %H:%M %z"), TimeZone::named("+02:00")) ==
        R"("2024-03-04 09:00:00")");
  CHECK(cell<Timestamp>("1704067200.25", as("epoch_seconds")) == R"("2024-01-01 00:00:00.250")");
  CHECK(cell<Timestamp>("1704067200000999", as("epoch_micros")) == R"("2024-01-01 00:00:00")");
  CHECK_THAT(cell<Timestamp>("31/02/2024", as("%d/%m/%Y")), mentions("is not a time in the format"));
  CHECK_THAT(cell<Timestamp>("03/04/24", as("%d/%m/%Y")), mentions("is not a time in the format"));
  CHECK_THROWS_WITH(cell<Timestamp>("1", as("dd/MM/yyyy")), mentions("is not a time format"));
}

TEST_CASE("A whole number is milliseconds, unless it looks like something else") {
  CHECK(cell<Timestamp>("1704067200000") == R"("2024-01-01 00:00:00")");
  CHECK(cell<Timestamp>("5000") == R"("1970-01-01 00:00:05")");
  CHECK_THAT(cell<Timestamp>("1704067200"), mentions("epoch_seconds"));
  CHECK_THAT(cell<Timestamp>("1704067200000000"), mentions("epoch_micros"));
  CHECK_THAT(cell<Timestamp>("20240101"), mentions("%Y%m%d"));
  CHECK(cell<Timestamp>("1704067200", {.path = "in.csv", .time_format = "epoch_millis"}) ==
        R"("1970-01-20 17:21:07.200")");
}

}  // namespace
}  // namespace flow::test
