#pragma once

#include <map>
#include <optional>
#include <string>

#include "libflow/options.hpp"
#include "libflow/sql/syntax/tree.hpp"

namespace flow::sql {

/// What SET has said.
struct Settings {
  std::optional<std::uint32_t> parallelism;
  std::optional<TimeZone> time_zone;
  std::optional<Duration> checkpoint_interval;
  std::optional<Duration> idle_timeout;
  std::optional<Duration> state_ttl;
  std::optional<std::string> savepoint;
  bool batch = false;
  bool mini_batch = false;
  std::optional<Duration> mini_batch_latency;
  std::uint64_t mini_batch_rows = 0;
  /// As they were given.
  std::map<std::string, std::string> texts;

  /// Throws a `ScriptError` for a key that is unknown, or a value that does not suit it.
  void set(const syntax::Option& setting);
  /// With no key, all of them.
  void reset(const std::optional<syntax::Name>& key);
  void apply_to(Options& options) const;
};

/// Reads a duration as Flink's options spell it, where a bare number is milliseconds. Empty for zero, which turns a
/// setting off.
std::optional<Duration> parse_span(const syntax::Name& value);

}  // namespace flow::sql
