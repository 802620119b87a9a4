// Joins each order to a payment that follows within a quarter of an hour, and prints a receipt for it.

#include <flow/flow.hpp>

using namespace std::chrono_literals;

struct Order {
  std::int64_t id = 0;
  std::string product;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Order, (), (id, product, time))

struct Payment {
  std::int64_t order_id = 0;
  std::int64_t cents = 0;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Payment, (), (order_id, cents, time))

struct Receipt {
  std::int64_t order_id = 0;
  std::string product;
  std::int64_t cents = 0;
  std::int64_t minutes_to_pay = 0;
};
BOOST_DESCRIBE_STRUCT(Receipt, (), (order_id, product, cents, minutes_to_pay))

namespace {

// An order every minute.
Order make_order(std::uint64_t number) {
  const auto id = static_cast<std::int64_t>(number);
  return {id, id % 3 == 0 ? "cake" : "tea", flow::Timestamp::from_seconds(1'767'258'000) + 1min * id};
}

// Each is paid up to 22 minutes later, so the payments are out of order and some miss their quarter of an hour.
Payment make_payment(std::uint64_t number) {
  const Order order = make_order(number);
  return {order.id, order.product == "cake" ? 400 : 250, order.time + 1min * (order.id * 7 % 23)};
}

Receipt make_receipt(const Order& order, const Payment& payment) {
  return {order.id, order.product, payment.cents, (payment.time - order.time) / 1min};
}

}  // namespace

int main(int argc, char** argv) {
  return flow::main(argc, argv, [](flow::Job& job) {
    const auto orders = job.read(flow::generate(30, make_order), flow::event_time(&Order::time).in_order());
    const auto payments =
        job.read(flow::generate(30, make_payment), flow::event_time(&Payment::time).out_of_order(22min));

    // Each record is kept only until the watermarks say that no partner can come.
    orders.key_by(&Order::id)
        .connect(payments.key_by(&Payment::order_id))
        .interval_join(flow::between(0min, 15min), make_receipt)
        .write(flow::print());
  });
}
