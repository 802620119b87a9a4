#pragma once

#include <flow/flow.hpp>

#include "tools/bench/flow/checksum_sink.hpp"
#include "tools/bench/flow/events.hpp"

namespace bench {

/// The other engines give each of two source subtasks every second event.
inline constexpr std::uint32_t source_splits = 2;

/// A `Row` for each order, with a watermark that allows for the disorder. `fill(order, row)` keeps the fields that a
/// workload reads.
template <class Row, class Fill>
auto read_orders(flow::Job& job, const Settings& settings, Fill fill) {
  const auto read = [&](auto order_at) {
    const auto fill_row = [order_at, fill](std::uint64_t index, Row& row) { fill(order_at(index), row); };
    return job.read(flow::generate<Row>(settings.events, fill_row).splits(source_splits),
                    flow::event_time(&Row::order_time).out_of_order(flow::Duration(1000 + settings.disorder)));
  };
  const Events events(settings);
  if (settings.hot > 0 || settings.late > 0 || settings.disorder > 0) {
    return read([events](std::uint64_t index) { return events.skewed_order(index); });
  }
  return read([events](std::uint64_t index) { return events.order(index); });
}

struct Purchase {
  std::int64_t user_id = 0;
  std::int64_t amount = 0;
  flow::Timestamp order_time;
};
BOOST_DESCRIBE_STRUCT(Purchase, (), (user_id, amount, order_time))

flow::KeyedStream<Purchase, flow::Timed, std::int64_t Purchase::*> purchases_by_user(flow::Job& job,
                                                                                     const Settings& settings);

void tumbling(flow::Job& job, const Settings& settings, Checksum& checksum);
void sliding(flow::Job& job, const Settings& settings, Checksum& checksum);
void sessions(flow::Job& job, const Settings& settings, Checksum& checksum);
void join(flow::Job& job, const Settings& settings, Checksum& checksum);
void keyed_state(flow::Job& job, const Settings& settings, Checksum& checksum);
void strings(flow::Job& job, const Settings& settings, Checksum& checksum);
void csv(flow::Job& job, const Settings& settings, Checksum& checksum);
void json(flow::Job& job, const Settings& settings, Checksum& checksum);

void early_firings(flow::Job& job, const Settings& settings, Checksum& checksum);
void count_windows(flow::Job& job, const Settings& settings, Checksum& checksum);
void running_sums(flow::Job& job, const Settings& settings, Checksum& checksum);
void ttl(flow::Job& job, const Settings& settings, Checksum& checksum);
void interval_join(flow::Job& job, const Settings& settings, Checksum& checksum);
void wide_rows(flow::Job& job, const Settings& settings, Checksum& checksum);

}  // namespace bench
