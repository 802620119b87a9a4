#include "actors/job_manager/rate_window.hpp"

namespace flow {
namespace {

constexpr std::chrono::seconds span{10};

}  // namespace

void RateWindow::add(const TaskMetrics& metrics) {
  const Counters& counters = metrics.counters;
  readings_.push_back(
      {metrics.age, metrics.busy, metrics.backpressured, counters.records_in, counters.records_out, counters.late});
  while (metrics.age - readings_[1].age >= span) readings_.erase(readings_.begin());
}

Rates RateWindow::latest() const {
  // A subtask that was slow to read its mail answers several requests at once.
  auto from = readings_.end() - 1;
  while (from != readings_.begin() && readings_.back().age - from->age < Duration(metrics_interval) / 2) --from;
  return between(*from, readings_.back());
}

Rates RateWindow::between(const Reading& from, const Reading& to) {
  const std::chrono::duration<double> time = to.age - from.age;
  if (time.count() <= 0) return {};
  const auto per_second = [&](std::uint64_t count) { return static_cast<double>(count) / time.count(); };
  return {.span = std::chrono::round<Duration>(time),
          .in = per_second(to.in - from.in),
          .out = per_second(to.out - from.out),
          .late = per_second(to.late - from.late),
          .busy = (to.busy - from.busy) / time,
          .backpressured = (to.backpressured - from.backpressured) / time};
}

}  // namespace flow
