// Sums the value of order lines, exactly, for each product and each minute of event time.

#include <flow/flow.hpp>

using namespace std::chrono_literals;

struct Order {
  std::optional<std::string> invoice_no;
  std::string stock_code;
  std::optional<std::string> description;
  std::int64_t quantity = 0;
  flow::Timestamp invoice_date;
  flow::Decimal unit_price;
  std::optional<std::string> customer_id;
  std::optional<std::string> country;
};
BOOST_DESCRIBE_STRUCT(Order, (),
                      (invoice_no, stock_code, description, quantity, invoice_date, unit_price, customer_id, country))

struct Total {
  flow::Timestamp window_start;
  std::string stock_code;
  flow::Decimal amount;
  std::uint32_t revision = 0;
};
BOOST_DESCRIBE_STRUCT(Total, (), (window_start, stock_code, amount, revision))

int main(int argc, char** argv) {
  std::string input;
  std::string output;
  const flow::CommandLine command{.about = "Sums quantity x unit price per product per minute.",
                                  .arguments = {{"INPUT", &input, "A CSV or JSON Lines file of orders, or a folder"},
                                                {"OUTPUT_DIR", &output, "Gets the folders totals/ and late/"}}};

  return flow::main(argc, argv, command, [&](flow::Job& job) {
    const auto time = flow::event_time(&Order::invoice_date).out_of_order(30s).idle_after(1min);
    auto sums = job.read(flow::files<Order>(input), time)
                    .key_by(&Order::stock_code)
                    .window(flow::tumbling(1min))
                    .allowed_lateness(5min)
                    .aggregate(flow::sum([](const Order& order) { return order.quantity * order.unit_price; }))
                    .name("totals");
    sums.map([](const auto& sum) { return Total{sum.window_start, sum.key, sum.value, sum.revision}; })
        .write(flow::files(output + "/totals"));
    sums.late().write(flow::files(output + "/late"));
  });
}
