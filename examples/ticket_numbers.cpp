// Gives each customer's orders the numbers 1, 2, 3 and so on, once rightly and once with a mistake that no ordinary
// test finds:
//
//   ticket_numbers tickets/ --simulate 100                     passes
//   ticket_numbers tickets/ --simulate 100 --count-in-lambda   fails, and shows the rows

#include <map>

#include <flow/flow.hpp>

struct Order {
  std::uint64_t id = 0;
  std::string customer;
};
BOOST_DESCRIBE_STRUCT(Order, (), (id, customer))

struct Ticket {
  std::uint64_t order = 0;
  std::string customer;
  int number = 0;
};
BOOST_DESCRIBE_STRUCT(Ticket, (), (order, customer, number))

int main(int argc, char** argv) {
  std::string output;
  bool count_in_lambda = false;
  const flow::CommandLine command{
      .about = "Numbers each customer's orders.",
      .arguments = {{"OUTPUT_DIR", &output, "Gets the tickets"},
                    {"--count-in-lambda", &count_in_lambda, "Keep the counters where no checkpoint sees them"}}};

  return flow::main(argc, argv, command, [&](flow::Job& job) {
    const auto make_order = [](std::uint64_t id) { return Order{id, "customer-" + std::to_string(id % 7)}; };
    auto orders = job.read(flow::generate(1000, make_order)).key_by(&Order::customer);

    // A restart makes a new copy of this lambda, and its counters start from 0 again.
    const auto forgetful = [counts = std::map<std::string, int>()](const Order& order) mutable {
      return Ticket{order.id, order.customer, ++counts[order.customer]};
    };
    // This counter is the key's state, which every checkpoint holds.
    const auto lasting = [](const Order& order, int& count, flow::Context<Ticket>& out) {
      out.emit(Ticket{order.id, order.customer, ++count});
    };
    (count_in_lambda ? orders.map(forgetful) : orders.process(0, lasting)).write(flow::files(output));
  });
}
