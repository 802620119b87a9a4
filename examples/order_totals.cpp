// Sums the value of order lines, exactly, for each product and each minute of event time.

#include <flow/flow.hpp>
#if __has_include(<flow/kafka.hpp>)
#include <flow/kafka.hpp>
#endif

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

namespace {

flow::TimedStream<Order> read_orders(flow::Job& job, const std::string& input, bool live) {
  const auto time = flow::event_time(&Order::invoice_date).out_of_order(30s).idle_after(1min);
#if __has_include(<flow/kafka.hpp>)
  if (const std::string scheme = "kafka://"; input.starts_with(scheme)) {
    const std::size_t slash = input.find('/', scheme.size());
    if (slash == std::string::npos) throw flow::Error(input + " names no topic\n  Write kafka://HOST:PORT/TOPIC.");
    const auto topic =
        flow::kafka::source<Order>(input.substr(scheme.size(), slash - scheme.size()), input.substr(slash + 1));
    return job.read(live ? topic : topic.until(flow::kafka::latest()), time);
  }
#endif
  if (input == "-") return job.read(flow::standard_input<Order>(), time);
  const auto files = flow::files<Order>(input);
  return job.read(live ? files.watched() : files, time);
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string output;
  bool live = false;
  const flow::CommandLine command{
      .about = "Sums quantity x unit price per product per minute.",
      .arguments = {
          {"INPUT", &input, "Orders in CSV or JSON: a file, a folder, a pattern, -, or kafka://HOST:PORT/TOPIC"},
          {"OUTPUT_DIR", &output, "Gets the folders totals/ and late/"},
          {"--live", &live, "Keep reading new files or messages"}}};

  return flow::main(argc, argv, command, [&](flow::Job& job) {
    auto sums = read_orders(job, input, live)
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
