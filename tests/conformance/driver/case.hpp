#pragma once

// One case of ../streams/README.md.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>

#include "messages/timestamp.hpp"

namespace conformance {

/// A record, or with `is_watermark`, a watermark at `time`.
struct Element {
  std::int64_t key = 0;
  flow::Timestamp time;
  std::int64_t value = 0;
  std::int64_t side = 0;
  bool is_watermark = false;
};
BOOST_DESCRIBE_STRUCT(Element, (), (key, time, value, side, is_watermark))

struct ValveEvent {
  std::string kind;
  std::size_t channel = 0;
  flow::Timestamp time;
};

struct WindowSpec {
  std::string type;
  flow::Duration size{};
  flow::Duration slide{};
  flow::Duration offset{};
  flow::Duration gap{};
  flow::Duration lateness{};
  bool keyed = true;
  /// Empty for the default.
  std::string trigger;
  std::int64_t trigger_count = 1;
  flow::Duration trigger_interval{1};
  bool purging = false;
  std::optional<std::int64_t> evictor;
};

struct Case {
  std::string name;
  std::string kind;
  /// Empty if the watermarks stand in the input.
  std::optional<flow::Duration> delay;
  std::vector<Element> input;

  /// Two for a chain.
  std::vector<WindowSpec> windows;
  std::int64_t count_size = 0;
  std::optional<std::int64_t> count_slide;
  bool keyed = true;
  flow::Duration lower{};
  flow::Duration upper{};
  bool lower_inclusive = true;
  bool upper_inclusive = true;
  flow::Duration timeout{};
  std::size_t channels = 0;
  std::vector<ValveEvent> valve_input;
};

Case parse_case(const std::string& line);

}  // namespace conformance
