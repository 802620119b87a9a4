#include <array>
#include <cstdlib>

#include "libflow/formats/values/time_format.hpp"

// The first byte picks a format and a zone. Each line is a time, since a parser remembers the last one's date.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace flow;
  static const std::array zones{TimeZone(), TimeZone::named("Europe/Copenhagen")};
  constexpr std::array patterns{"", "epoch_seconds", "epoch_nanos", "%d/%m/%Y %H:%M:%S", "%b %e %Y %I:%M %p %z"};
  if (size == 0) return 0;
  const auto choice = static_cast<unsigned char>(*data);
  const TimeZone& zone = zones.at(choice % zones.size());
  const char* pattern = patterns.at(choice / zones.size() % patterns.size());

  formats::TimeFormat parser(pattern, zone);
  for (std::string_view rest(data + 1, size - 1); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    Timestamp time;
    Timestamp alone;
    const bool read = parser.parse(line, time) == nullptr;
    if (read != (formats::TimeFormat(pattern, zone).parse(line, alone) == nullptr)) std::abort();
    if (read && (time != alone || parse_timestamp(to_string(time, zone), zone) != time)) std::abort();
  }
  return 0;
}
