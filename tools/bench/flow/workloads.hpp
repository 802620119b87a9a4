#pragma once

#include <flow/flow.hpp>

#include "tools/bench/flow/checksum_sink.hpp"
#include "tools/bench/flow/events.hpp"

namespace bench {

/// The other engines give each of two source subtasks every second event.
inline constexpr std::uint32_t source_splits = 2;

/// `make(order)` for each order, with a watermark 1 s behind. `make` keeps the fields that a workload reads.
template <class Make>
auto read_orders(flow::Job& job, const Settings& settings, Make make) {
  using Row = std::invoke_result_t<Make, Order>;
  const auto row = [events = Events(settings), make](std::uint64_t index) { return make(events.order(index)); };
  return job.read(flow::generate(settings.events, row).splits(source_splits),
                  flow::event_time(&Row::order_time).out_of_order(std::chrono::seconds(1)));
}

void tumbling(flow::Job& job, const Settings& settings, Checksum& checksum);
void sliding(flow::Job& job, const Settings& settings, Checksum& checksum);
void sessions(flow::Job& job, const Settings& settings, Checksum& checksum);
void join(flow::Job& job, const Settings& settings, Checksum& checksum);
void keyed_state(flow::Job& job, const Settings& settings, Checksum& checksum);
void strings(flow::Job& job, const Settings& settings, Checksum& checksum);
void csv(flow::Job& job, const Settings& settings, Checksum& checksum);
void json(flow::Job& job, const Settings& settings, Checksum& checksum);

}  // namespace bench
