// Raises an alarm when a sensor has sent nothing for five minutes of event time.

#include <array>

#include <flow/flow.hpp>

using namespace std::chrono_literals;

struct Reading {
  std::string sensor;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Reading, (), (sensor, time))

struct Alarm {
  std::string sensor;
  flow::Timestamp silent_since;
};
BOOST_DESCRIBE_STRUCT(Alarm, (), (sensor, silent_since))

namespace {

constexpr flow::Duration patience = 5min;

// Each sensor's state: the time of its last reading, while an alarm is pending.
using LastSeen = std::optional<flow::Timestamp>;

void on_reading(const Reading& reading, LastSeen& last_seen, flow::Context<Alarm>& context) {
  if (last_seen) context.delete_timer(*last_seen + patience);
  last_seen = reading.time;
  context.set_timer(reading.time + patience);
}

void on_silence(const std::string& sensor, flow::Timer, LastSeen& last_seen, flow::Context<Alarm>& context) {
  // When the input ends, all timers fire. That is no fault of the sensors.
  if (context.watermark() != flow::Timestamp::max()) context.emit({sensor, *last_seen});
  // With no state and no timer, the sensor takes no memory.
  last_seen.reset();
}

// A reading every 20 seconds, from each sensor in turn. Every 15 minutes another one drops out, or none.
Reading make_reading(std::uint64_t number) {
  constexpr std::array sensors{"attic", "boiler", "cellar"};
  const std::uint64_t dropped_out = number / 45 % 4;
  const std::uint64_t turn = number % 3 == dropped_out ? number + 1 : number;
  return {sensors.at(turn % 3), flow::Timestamp::from_seconds(1'767'258'000) + 20s * static_cast<int>(number)};
}

}  // namespace

int main(int argc, char** argv) {
  return flow::main(argc, argv, [](flow::Job& job) {
    job.read(flow::generate(360, make_reading), flow::event_time(&Reading::time).in_order())
        .key_by(&Reading::sensor)
        .process(LastSeen(), on_reading, on_silence)
        .write(flow::print());
  });
}
