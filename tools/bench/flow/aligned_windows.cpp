#include "tools/bench/flow/workloads.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

struct Sale {
  std::int64_t product_id = 0;
  std::int64_t amount = 0;
  flow::Timestamp order_time;
};
BOOST_DESCRIBE_STRUCT(Sale, (), (product_id, amount, order_time))

auto read_sales(flow::Job& job, const Settings& settings) {
  return read_orders<Sale>(
      job, settings, [](const Order& order, Sale& row) { row = {order.product_id, order.amount, order.order_time}; });
}

}  // namespace

void tumbling(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto rows = read_sales(job, settings)
                        .filter([](const Sale& sale) { return sale.amount % 3 == 0; })
                        .map([](Sale sale) {
                          sale.amount += sale.amount / 5;
                          return sale;
                        })
                        .key_by(&Sale::product_id)
                        .window(flow::tumbling(1min))
                        .allowed_lateness(flow::Duration(settings.lateness))
                        .aggregate(flow::count(), flow::sum(&Sale::amount));
  write_checksum(rows, checksum, [](const auto& row) {
    const auto [count, sum] = row.value;
    return row_hash(row.key, row.window_start.millis(), count, sum);
  });
}

void sliding(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto rows = read_sales(job, settings)
                        .key_by(&Sale::product_id)
                        .window(flow::sliding(10min, 10s))
                        .allowed_lateness(flow::Duration(settings.lateness))
                        .aggregate(flow::count(), flow::sum(&Sale::amount), flow::max(&Sale::amount));
  write_checksum(rows, checksum, [](const auto& row) {
    const auto [count, sum, max] = row.value;
    return row_hash(row.key, row.window_start.millis(), count, sum, max);
  });
}

}  // namespace bench
