#include "tools/bench/flow/workloads.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

struct Total {
  std::int64_t product_id = 0;
  flow::Timestamp window_start;
  std::int64_t total = 0;
};
BOOST_DESCRIBE_STRUCT(Total, (), (product_id, window_start, total))

void sum_files(flow::Job& job, const flow::FileSource<Order>& input, const flow::FileTarget& output,
               Checksum& checksum) {
  const auto totals = job.read(input, flow::event_time(&Order::order_time).out_of_order(1s))
                          .key_by(&Order::product_id)
                          .window(flow::tumbling(1min))
                          .aggregate(flow::sum(&Order::amount))
                          .map([](const auto& row) { return Total{row.key, row.window_start, row.value}; });
  totals.write(output.overwrite());
  write_checksum(totals, checksum,
                 [](const Total& row) { return row_hash(row.product_id, row.window_start.millis(), row.total); });
}

}  // namespace

void csv(flow::Job& job, const Settings& settings, Checksum& checksum) {
  sum_files(job, flow::files<Order>(settings.input).csv().header(false),
            flow::files(settings.output).csv().header(false), checksum);
}

void json(flow::Job& job, const Settings& settings, Checksum& checksum) {
  sum_files(job, flow::files<Order>(settings.input).json_lines(), flow::files(settings.output), checksum);
}

}  // namespace bench
