// An endless job for the tests of the web port. Split 1 is an hour behind the others, and every fourth record of each
// is 300 ms out of order.

#include <filesystem>
#include <fstream>
#include <limits>
#include <thread>

#include <flow/flow.hpp>

namespace {

using namespace std::chrono_literals;

struct Event {
  std::string key;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Event, (), (key, time))

class Feed final : public flow::SplitReader<Event> {
 public:
  Feed(flow::Bytes split, const flow::Clock& clock, bool is_silent)
      : split_(std::move(split)), clock_(clock), next_(is_silent ? flow::Timestamp::max() : clock.now()) {}

  flow::ReadStatus read(flow::SourceOutput<Event>& out) override {
    for (const flow::Timestamp now = clock_.now(); next_ <= now && out.wants_more(); next_ = next_ + 10ms, ++count_) {
      const flow::Duration behind = (split_ == "1" ? 1h : 0h) + (count_ % 4 == 3 ? 310ms : 0ms);
      out.emit({"private-key-" + std::to_string(count_ % 50), next_ - behind});
    }
    return flow::ReadStatus::empty;
  }

  flow::Bytes position() const override { return split_; }

 private:
  flow::Bytes split_;
  const flow::Clock& clock_;
  flow::Timestamp next_;
  std::uint64_t count_ = 0;
};

struct Feeds final : flow::Source<Event> {
  flow::SourceTraits traits() const override { return {.finite = false}; }

  std::vector<flow::Bytes> list_splits(const flow::OperatorContext&) const override {
    std::vector<flow::Bytes> numbers(static_cast<std::size_t>(splits));
    std::ranges::generate(numbers, [number = 0]() mutable { return std::to_string(number++); });
    return numbers;
  }

  /// Those from 2 on share a name.
  std::string name_of(const flow::Bytes& split) const override {
    return (split == "0" || split == "1" ? "feed " + split : "feed") + suffix;
  }

  std::unique_ptr<flow::SplitReader<Event>> open(const flow::Bytes& split,
                                                 const flow::OperatorContext& context) const override {
    return std::make_unique<Feed>(split, context.environment.clock, is_silent);
  }

  int splits = 4;
  bool is_silent = false;
  std::string suffix;
};

}  // namespace

int main(int argc, char** argv) {
  Feeds feeds;
  bool has_hostile_names = false;
  std::string hold;
  std::string fail;
  const flow::CommandLine command{.arguments = {{"--splits", &feeds.splits},
                                                {"--silent", &feeds.is_silent},
                                                {"--hostile-names", &has_hostile_names},
                                                {"--hold", &hold, "The sink stands still while this file exists"},
                                                {"--fail", &fail, "The sink throws while this file exists"}}};
  return flow::main(argc, argv, command, [&](flow::Job& job) {
    if (has_hostile_names) feeds.suffix = " <img src=x onerror=alert(1)></script>\"\\\n\xff";
    const flow::Counter seen("seen" + feeds.suffix);
    const flow::Gauge level("level");
    const auto measure = [seen, level](const Event&) {
      seen.add();
      level.set(std::numeric_limits<double>::infinity());
      return true;
    };
    const auto obey = [&](const Event&) {
      if (std::filesystem::exists(fail)) throw std::runtime_error("told to fail" + feeds.suffix);
      if (std::filesystem::exists(hold)) std::ofstream(hold) << "held";
      while (std::filesystem::exists(hold)) std::this_thread::sleep_for(10ms);
    };
    const auto events = job.read(feeds, flow::event_time(&Event::time).out_of_order(1s))
                            .name("feeds")
                            .filter(measure)
                            .name("measure" + feeds.suffix);
    events.key_by(&Event::key).window(flow::tumbling(1s)).aggregate(flow::count()).name("counts").write(flow::print());
    events.write(flow::callback(obey));
  });
}
