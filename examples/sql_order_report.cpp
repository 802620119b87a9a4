// Reads orders in C++, sums them up in SQL with a function of its own, and words the result in C++ again:
//
//   sql_order_report orders.csv

#include <flow/sql.hpp>

using namespace std::chrono_literals;

struct Order {
  std::string product;
  std::int64_t cents = 0;
  flow::Timestamp placed;
};
BOOST_DESCRIBE_STRUCT(Order, (), (product, cents, placed))

struct Sales {
  std::string family;
  flow::Timestamp window_start;
  flow::Decimal euros;
};
BOOST_DESCRIBE_STRUCT(Sales, (), (family, window_start, euros))

int main(int argc, char** argv) {
  std::string input;
  const flow::CommandLine command{.about = "Reports each hour's sales by product family.",
                                  .arguments = {{"INPUT", &input, "A file or folder of orders"}}};

  return flow::main(argc, argv, command, [&](flow::Job& job) {
    flow::sql::Tables tables(job);
    tables.add("orders", job.read(flow::files<Order>(input), flow::event_time(&Order::placed).out_of_order(30s)),
               "placed");
    tables.add_function("family_of", [](const std::string& product) { return product.substr(0, product.find('-')); });

    const auto sales = tables.query<Sales>(R"(
        SELECT family_of(product) AS family, window_start, SUM(cents) * 0.01 AS euros
        FROM TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '1' HOUR)
        GROUP BY family_of(product), window_start, window_end)");

    const auto in_words = [](const Sales& hour) {
      return to_string(hour.window_start) + ": " + hour.euros.to_string() + " euros for " + hour.family;
    };
    sales.map(in_words).write(flow::print());
  });
}
