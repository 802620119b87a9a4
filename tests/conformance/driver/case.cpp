#include "tests/conformance/driver/case.hpp"

#include <simdjson.h>

namespace conformance {
namespace {

using Json = simdjson::dom::element;

template <class Value>
std::optional<Value> find(Json object, std::string_view key) {
  Value value{};
  return object[key].get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

std::int64_t number(Json object, std::string_view key, std::int64_t otherwise = 0) {
  return find<std::int64_t>(object, key).value_or(otherwise);
}

flow::Duration span(Json object, std::string_view key, std::int64_t otherwise = 0) {
  return flow::Duration(number(object, key, otherwise));
}

std::string text(Json object, std::string_view key) { return std::string(std::string_view(object[key])); }

WindowSpec parse_windows(Json spec) {
  const Json window = spec["window"];
  WindowSpec windows;
  windows.type = text(window, "type");
  windows.size = span(window, "size");
  windows.slide = span(window, "slide");
  windows.offset = span(window, "offset");
  windows.gap = span(window, "gap");
  windows.lateness = span(spec, "lateness");
  windows.keyed = find<bool>(spec, "keyed").value_or(true);
  windows.evictor = find<std::int64_t>(spec, "evictor");
  if (const auto trigger = find<Json>(spec, "trigger")) {
    windows.trigger = text(*trigger, "type");
    windows.trigger_count = number(*trigger, "count", 1);
    windows.trigger_interval = span(*trigger, "interval", 1);
    windows.purging = find<bool>(*trigger, "purging").value_or(false);
  }
  return windows;
}

Element parse_element(simdjson::dom::array fields) {
  const auto at = [&](std::size_t index) {
    return index < fields.size() ? static_cast<std::int64_t>(fields.at(index)) : 0;
  };
  if (fields.size() == 1) return {.time = flow::Timestamp::from_millis(at(0)), .is_watermark = true};
  return {at(0), flow::Timestamp::from_millis(at(1)), at(2), at(3)};
}

ValveEvent parse_valve_event(simdjson::dom::array fields) {
  return {std::string(std::string_view(fields.at(0))), static_cast<std::uint64_t>(fields.at(1)),
          flow::Timestamp::from_millis(fields.size() > 2 ? static_cast<std::int64_t>(fields.at(2)) : 0)};
}

}  // namespace

Case parse_case(const std::string& line) {
  simdjson::dom::parser parser;
  const Json json = parser.parse(line);
  const Json spec = json["operator"];
  Case parsed;
  parsed.name = text(json, "name");
  parsed.kind = text(spec, "kind");
  if (const Json watermarks = json["watermarks"]; text(watermarks, "type") != "explicit") {
    parsed.delay = span(watermarks, "delay");
  }
  for (const Json fields : simdjson::dom::array(json["input"])) {
    if (parsed.kind == "valve") {
      parsed.valve_input.push_back(parse_valve_event(fields));
    } else {
      parsed.input.push_back(parse_element(fields));
    }
  }

  if (find<Json>(spec, "window")) parsed.windows = {parse_windows(spec)};
  if (parsed.kind == "chain") parsed.windows = {parse_windows(spec["first"]), parse_windows(spec["second"])};
  parsed.count_size = number(spec, "size");
  parsed.count_slide = find<std::int64_t>(spec, "slide");
  parsed.keyed = find<bool>(spec, "keyed").value_or(true);
  parsed.lower = span(spec, "lower");
  parsed.upper = span(spec, "upper");
  parsed.lower_inclusive = find<bool>(spec, "lower_inclusive").value_or(true);
  parsed.upper_inclusive = find<bool>(spec, "upper_inclusive").value_or(true);
  parsed.timeout = span(spec, "timeout");
  parsed.channels = static_cast<std::size_t>(number(spec, "channels"));
  return parsed;
}

}  // namespace conformance
