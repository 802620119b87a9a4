// The time from the moment that the event which closes a window is due, to each of that window's rows at a callback.
// Prints one line of JSON: how many rows took each number of microseconds, in steps of 10. See README.md.

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include <flow/flow.hpp>
#include <fmt/ranges.h>

#include "tools/bench/flow/events.hpp"

namespace {

using namespace std::chrono_literals;
using std::chrono::microseconds;

constexpr std::uint64_t splits = 2;
constexpr microseconds resolution = 10us;

microseconds wall_clock() {
  return std::chrono::floor<microseconds>(std::chrono::system_clock::now().time_since_epoch());
}

/// Order `i` is due `i` microseconds after the start, and that is its time. A stall therefore delays no later order's
/// due time, and counts in full.
class PacedOrders final : public flow::Source<bench::Order> {
 public:
  PacedOrders(bench::Settings settings, microseconds start) : settings_(std::move(settings)), start_(start) {}

  flow::SourceTraits traits() const override { return {.name = "orders", .poll_interval = 1ms}; }

  std::vector<flow::Bytes> list_splits(const flow::OperatorContext&) const override {
    std::vector<flow::Bytes> firsts(splits);
    std::ranges::generate(firsts, [first = std::uint64_t{0}]() mutable { return flow::to_bytes(first++); });
    return firsts;
  }

  std::unique_ptr<flow::SplitReader<bench::Order>> open(const flow::Bytes& split,
                                                        const flow::OperatorContext&) const override {
    return std::make_unique<Reader>(*this, flow::from_bytes<std::uint64_t>(split));
  }

 private:
  class Reader final : public flow::SplitReader<bench::Order> {
   public:
    Reader(const PacedOrders& source, std::uint64_t next) : source_(source), events_(source.settings_), next_(next) {}

    flow::ReadStatus read(flow::SourceOutput<bench::Order>& out) override {
      const microseconds now = wall_clock();
      for (; next_ < source_.settings_.events; next_ += splits) {
        const microseconds due = source_.start_ + microseconds(next_);
        if (due > now) return flow::ReadStatus::empty;
        if (!out.wants_more()) return flow::ReadStatus::more;
        bench::Order order = events_.order(next_);
        order.order_time = flow::Timestamp::from_millis(due / 1ms);
        out.emit(order);
      }
      return flow::ReadStatus::ended;
    }

    flow::Bytes position() const override { return flow::to_bytes(next_); }

   private:
    const PacedOrders& source_;
    bench::Events events_;
    std::uint64_t next_;
  };

  bench::Settings settings_;
  microseconds start_;
};

void run(flow::Job& job, const bench::Settings& settings, microseconds warm_up, std::vector<std::uint64_t>& rows) {
  const microseconds start = std::chrono::ceil<std::chrono::seconds>(wall_clock() + 100ms);
  const microseconds end = start + microseconds(settings.events);
  auto sink = flow::callback([&rows, first = start + warm_up, end](const auto& row) {
    const microseconds due = flow::Duration(row.window_end.millis());
    if (due <= first || due >= end) return;
    ++rows[std::min<std::size_t>((wall_clock() - due) / resolution, rows.size() - 1)];
  });
  // Durable, so that checkpoints go to the disk.
  sink.traits.life = flow::OutputLife::durable;
  job.read(PacedOrders(settings, start), flow::event_time(&bench::Order::order_time).out_of_order(0ms))
      .key_by(&bench::Order::product_id)
      .window(flow::tumbling(20ms))
      .aggregate(flow::count(), flow::sum(&bench::Order::amount))
      .write(sink);
}

}  // namespace

int main(int argc, char** argv) {
  bench::Settings settings{.events = 10'000'000, .keys = 10'000};
  std::uint64_t warm_up = 0;
  std::vector<std::uint64_t> rows(1s / resolution);
  const flow::CommandLine command{
      .about = "Measures the latency of windows, at a million events a second.",
      .arguments = {{"--events", &settings.events, "Events to generate"},
                    {"--warm-up", &warm_up, "How many of them come before the first window that counts"},
                    {"--keys", &settings.keys, "Distinct keys"},
                    {"--seed", &settings.seed, "Picks the events"}},
      .defaults = {.parallelism = 2, .fresh = true},
      .on_finished = [&](const flow::Summary&) { fmt::print("{{\"rows_by_10_us\":{}}}\n", rows); }};
  return flow::main(argc, argv, command, [&](flow::Job& job) { run(job, settings, microseconds(warm_up), rows); });
}
