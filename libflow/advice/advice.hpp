#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "messages/timestamp.hpp"

namespace flow::advice {

/// What one delay would do.
struct TriedDelay {
  Duration delay_ms{};
  /// Records that lag by more than the delay before this one, and by no more than this.
  std::uint64_t records = 0;
  std::uint64_t late = 0;
  double late_share = 0;
};
BOOST_DESCRIBE_STRUCT(TriedDelay, (), (delay_ms, records, late, late_share))

struct Settings {
  /// The input is not in time order, and there is no delay.
  bool batch = false;
  std::optional<Duration> delay_ms = {};
  Duration allowed_lateness_ms{};
  std::optional<Duration> max_jump_ms = {};
  /// At most this many records are late even so.
  std::uint64_t late = 0;
  std::string reason = {};
  std::string cpp = {};
  std::string sql = {};
};
BOOST_DESCRIBE_STRUCT(Settings, (), (batch, delay_ms, allowed_lateness_ms, max_jump_ms, late, reason, cpp, sql))

/// An input's disorder, and what to do about it. The names are those of its JSON. No text has control characters
/// other than the line ends in code.
struct Advice {
  std::uint64_t records = 0;
  std::uint64_t rejected = 0;
  std::uint64_t splits = 0;
  std::uint64_t out_of_order = 0;
  Duration p50_ms{};
  Duration p95_ms{};
  Duration p99_ms{};
  Duration max_ms{};
  /// Without it, a record counts as late if it is behind the watermark.
  std::optional<Duration> window_ms = {};
  /// In rising order, up to the first that no record lags by more than, or to the last that was asked for.
  std::vector<TriedDelay> delays = {};
  std::vector<std::string> notes = {};
  /// Empty if there are no records.
  std::optional<Settings> recommendation = {};
};
BOOST_DESCRIBE_STRUCT(Advice, (),
                      (records, rejected, splits, out_of_order, p50_ms, p95_ms, p99_ms, max_ms, window_ms, delays,
                       notes, recommendation))

/// For a terminal. Of the delays it shows the most telling, and those in `asked`.
std::string to_text(const Advice& advice, const std::vector<Duration>& asked = {});
/// One line.
std::string to_json(const Advice& advice);

}  // namespace flow::advice
