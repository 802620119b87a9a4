#include <array>
#include <numeric>

#include "tools/bench/flow/workloads.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

struct WideOrder {
  std::int64_t user_id = 0;
  /// They count up from the order's id.
  std::array<std::int64_t, 30> numbers{};
  std::string note;
  flow::Timestamp order_time;
};
BOOST_DESCRIBE_STRUCT(WideOrder, (), (user_id, numbers, note, order_time))

}  // namespace

void wide_rows(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto widen = [](const Order& order, WideOrder& row) {
    row.user_id = order.user_id;
    std::ranges::iota(row.numbers, order.order_id);
    row.note.assign(100 + order.amount % 200, 'x');
    row.order_time = order.order_time;
  };
  const auto rows = read_orders<WideOrder>(job, settings, widen)
                        .key_by(&WideOrder::user_id)
                        .window(flow::tumbling(10s))
                        .reduce([](const WideOrder& one, const WideOrder& other) {
                          return one.numbers[0] > other.numbers[0] ? one : other;
                        });
  write_checksum(rows, checksum, [](const auto& row) {
    return row_hash(row.key, row.window_start.millis(), row.value.numbers.back(), row.value.note.size());
  });
}

}  // namespace bench
