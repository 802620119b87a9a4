#include "tools/bench/flow/workloads.hpp"

namespace bench {

using namespace std::chrono_literals;

void early_firings(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto rows = purchases_by_user(job, settings)
                        .window(flow::tumbling(1min))
                        .trigger(flow::every(10s))
                        .aggregate(flow::sum(&Purchase::amount));
  write_checksum(rows, checksum,
                 [](const auto& row) { return row_hash(row.key, row.window_start.millis(), row.value); });
}

void count_windows(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto rows =
      purchases_by_user(job, settings).count_window(10).aggregate(flow::count(), flow::sum(&Purchase::amount));
  write_checksum(rows, checksum, [](const auto& row) { return row_hash(row.key, std::get<0>(row.value)); });
}

}  // namespace bench
