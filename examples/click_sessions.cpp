// Groups a web site's clicks into visits: a visit is over when its visitor has not clicked for ten minutes.

#include <array>

#include <flow/flow.hpp>

using namespace std::chrono_literals;

struct Click {
  std::string visitor;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Click, (), (visitor, time))

struct Visit {
  std::string visitor;
  flow::Timestamp first_click;
  flow::Timestamp last_click;
  std::int64_t clicks = 0;
};
BOOST_DESCRIBE_STRUCT(Visit, (), (visitor, first_click, last_click, clicks))

namespace {

// About one click a minute, and up to two minutes out of order.
Click make_click(std::uint64_t number) {
  constexpr std::array visitors{"ada", "bo", "cy", "dee", "eli"};
  const auto morning = flow::Timestamp::from_seconds(1'767'258'000);
  const int minute = static_cast<int>(number);
  return {visitors.at((number / 9 + number * number % 3) % visitors.size()),
          morning + 1min * minute - 40s * (minute % 4)};
}

}  // namespace

int main(int argc, char** argv) {
  return flow::main(argc, argv, [](flow::Job& job) {
    job.read(flow::generate(120, make_click), flow::event_time(&Click::time).out_of_order(2min))
        .key_by(&Click::visitor)
        .window(flow::sessions(10min))
        .aggregate(flow::min(&Click::time), flow::max(&Click::time), flow::count())
        .map([](const auto& session) {
          const auto& [first_click, last_click, clicks] = session.value;
          return Visit{session.key, first_click, last_click, clicks};
        })
        .write(flow::print());
  });
}
