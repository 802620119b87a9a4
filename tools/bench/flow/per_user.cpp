#include "tools/bench/flow/workloads.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

struct Account {
  std::int64_t total = 0;
  std::int64_t active_minutes = 0;
};
BOOST_DESCRIBE_STRUCT(Account, (), (total, active_minutes))

/// A new level, or with a time, a minute in which the user bought something.
struct Notice {
  std::int64_t user_id = 0;
  std::int64_t number = 0;
  std::optional<flow::Timestamp> time = {};
};

}  // namespace

flow::KeyedStream<Purchase, flow::Timed, std::int64_t Purchase::*> purchases_by_user(flow::Job& job,
                                                                                     const Settings& settings) {
  return read_orders<Purchase>(
             job, settings,
             [](const Order& order, Purchase& row) { row = {order.user_id, order.amount, order.order_time}; })
      .key_by(&Purchase::user_id);
}

void sessions(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto rows = purchases_by_user(job, settings)
                        .window(flow::sessions(15s))
                        .aggregate(flow::count(), flow::sum(&Purchase::amount));
  write_checksum(rows, checksum, [](const auto& row) {
    const auto [count, sum] = row.value;
    return row_hash(row.key, row.window_start.millis(), row.window_end.millis(), count, sum);
  });
}

void keyed_state(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto on_purchase = [](const Purchase& purchase, Account& account, flow::Context<Notice>& context) {
    constexpr std::int64_t level_size = 250'000;
    const std::int64_t level = account.total / level_size;
    account.total += purchase.amount;
    if (account.total / level_size != level) context.emit({purchase.user_id, account.total / level_size});
    context.set_timer(flow::Timestamp::from_millis(context.time().millis() / 60'000 * 60'000 + 59'999));
  };
  const auto on_minute = [](std::int64_t user_id, flow::Timer timer, Account& account, flow::Context<Notice>& context) {
    context.emit({user_id, ++account.active_minutes, timer.time});
  };
  write_checksum(
      purchases_by_user(job, settings).process(Account(), on_purchase, on_minute), checksum, [](const Notice& row) {
        return row.time ? row_hash(row.user_id, row.time->millis(), row.number) : row_hash(row.user_id, row.number);
      });
}

void running_sums(flow::Job& job, const Settings& settings, Checksum& checksum) {
  write_checksum(purchases_by_user(job, settings).aggregate(flow::count(), flow::sum(&Purchase::amount)), checksum,
                 [](const auto& row) { return row_hash(row.key, std::get<0>(row.value)); });
}

void ttl(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto pass_first = [](const Purchase& purchase, flow::ValueState<bool>& seen,
                             flow::Context<std::int64_t>& context) {
    if (seen.get()) return;
    seen.set(true);
    context.emit(purchase.user_id);
  };
  write_checksum(purchases_by_user(job, settings).process(flow::ValueState<bool>(flow::ttl(1s)), pass_first), checksum,
                 [](std::int64_t user_id) { return row_hash(user_id); });
}

}  // namespace bench
