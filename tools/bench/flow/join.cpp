#include "tools/bench/flow/workloads.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

struct Placed {
  std::int64_t order_id = 0;
  std::int64_t user_id = 0;
  std::int64_t amount = 0;
  flow::Timestamp order_time;
};
BOOST_DESCRIBE_STRUCT(Placed, (), (order_id, user_id, amount, order_time))

auto orders_and_payments(flow::Job& job, const Settings& settings) {
  const auto orders = read_orders<Placed>(job, settings, [](const Order& order, Placed& row) {
    row = {order.order_id, order.user_id, order.amount, order.order_time};
  });
  const auto payment = [events = Events(settings)](std::uint64_t index) { return events.payment(index); };
  const auto payments = job.read(flow::generate(settings.events, payment).splits(source_splits),
                                 flow::event_time(&Payment::pay_time).out_of_order(1s))
                            .filter(&Payment::made);
  return orders.key_by(&Placed::order_id).connect(payments.key_by(&Payment::order_id));
}

constexpr auto pair_up = [](const Placed& order, const Payment& paid) {
  return std::array{order.order_id, order.user_id, order.amount, paid.paid};
};
constexpr auto hash_of_pair = [](const auto& row) { return row_hash(row[0], row[1], row[2], row[3]); };

}  // namespace

void join(flow::Job& job, const Settings& settings, Checksum& checksum) {
  write_checksum(orders_and_payments(job, settings).window(flow::tumbling(10s)).join(pair_up), checksum, hash_of_pair);
}

void interval_join(flow::Job& job, const Settings& settings, Checksum& checksum) {
  write_checksum(orders_and_payments(job, settings).interval_join(flow::between(0s, 3s), pair_up), checksum,
                 hash_of_pair);
}

}  // namespace bench
