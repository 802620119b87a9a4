#include "libflow/sql/catalog/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/plan/plan.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow::sql {
namespace {

using syntax::Name;

template <class Number>
Number number_in(const Name& value, std::string_view what) {
  Number number = 0;
  const char* end = value.text.data() + value.text.size();
  if (std::from_chars(value.text.data(), end, number) != std::from_chars_result{end, std::errc()})
    throw Error(fmt::format("{} must be a number", what));
  return number;
}

void set_parallelism(Settings& settings, const Name& value) {
  settings.parallelism = checked_parallelism(number_in<std::uint32_t>(value, "the parallelism"));
}

void set_mini_batch(Settings& settings, const Name& value) {
  const std::string truth = in_capitals(value.text);
  if (truth != "TRUE" && truth != "FALSE") throw Error("the value must be 'true' or 'false'");
  settings.mini_batch = truth == "TRUE";
}

/// Flink's default is -1.
void set_mini_batch_rows(Settings& settings, const Name& value) {
  settings.mini_batch_rows = std::max<std::int64_t>(number_in<std::int64_t>(value, "the size"), 0);
}

void set_mode(Settings& settings, const Name& value) {
  const std::string mode = in_capitals(value.text);
  if (mode != "BATCH" && mode != "STREAMING") throw Error("the runtime mode must be 'streaming' or 'batch'");
  settings.batch = mode == "BATCH";
}

void set_time_zone(Settings& settings, const Name& value) {
  settings.time_zone = value.text == "default" ? std::nullopt : std::optional(TimeZone::named(value.text));
}

void allow_only(std::string_view usual, const Name& value) {
  if (in_capitals(value.text) != usual) refuse_at(value.place, fmt::format("a value other than '{}'", usual));
}

struct Key {
  std::string_view name;
  void (*set)(Settings&, const Name& value);
};

constexpr std::array keys = {
    Key{"parallelism.default", set_parallelism},
    Key{"table.exec.resource.default-parallelism", set_parallelism},
    Key{"execution.runtime-mode", set_mode},
    Key{"table.local-time-zone", set_time_zone},
    Key{"table.exec.source.idle-timeout", [](Settings& to, const Name& value) { to.idle_timeout = parse_span(value); }},
    Key{"table.exec.state.ttl", [](Settings& to, const Name& value) { to.state_ttl = parse_span(value); }},
    Key{"table.exec.mini-batch.enabled", set_mini_batch},
    Key{"table.exec.mini-batch.size", set_mini_batch_rows},
    Key{"table.exec.mini-batch.allow-latency",
        [](Settings& to, const Name& value) { to.mini_batch_latency = parse_span(value); }},
    Key{"execution.checkpointing.interval",
        [](Settings& to, const Name& value) { to.checkpoint_interval = parse_span(value).value_or(Duration(0)); }},
    Key{"execution.state-recovery.path", [](Settings& to, const Name& value) { to.savepoint = value.text; }},
    Key{"execution.savepoint.path", [](Settings& to, const Name& value) { to.savepoint = value.text; }},
    Key{"table.exec.sink.not-null-enforcer", [](Settings&, const Name& value) { allow_only("ERROR", value); }},
    Key{"table.exec.legacy-cast-behaviour", [](Settings&, const Name& value) { allow_only("DISABLED", value); }},
    // A watermark follows every row, however long this is.
    Key{"pipeline.auto-watermark-interval", [](Settings&, const Name& value) { parse_span(value); }},
};

/// Flink's keys, or their beginnings, that tune its own machinery and change no result.
constexpr std::array<std::string_view, 21> without_effect = {"execution.buffer-timeout",
                                                             "execution.checkpointing.",
                                                             "jobmanager.",
                                                             "pipeline.max-parallelism",
                                                             "pipeline.name",
                                                             "pipeline.object-reuse",
                                                             "pipeline.operator-chaining",
                                                             "rest.",
                                                             "restart-strategy",
                                                             "sql-client.",
                                                             "state.",
                                                             "table.display.",
                                                             "table.dml-sync",
                                                             "table.dynamic-table-options.enabled",
                                                             "table.exec.sink.upsert-materialize",
                                                             "table.exec.uid.",
                                                             "table.generated-code.",
                                                             "table.optimizer.",
                                                             "table.plan.",
                                                             "taskmanager.",
                                                             "web."};

/// Null for a key without effect.
const Key* find_key(const Name& name) {
  if (const auto* key = std::ranges::find(keys, name.text, &Key::name); key != keys.end()) return key;
  std::vector<std::string> known(keys.size());
  std::ranges::transform(keys, known.begin(), [](const Key& key) { return std::string(key.name); });
  // A slip in the one key of this group that matters must not pass for tuning.
  const bool near_interval = name.text.starts_with("execution.checkpointing.in") && !name.text.ends_with("incremental");
  const auto begins = [&](std::string_view start) { return name.text.starts_with(start); };
  if (!near_interval && std::ranges::any_of(without_effect, begins)) return nullptr;
  fail_at(name.place, fmt::format("there is no setting '{}'{}", name.text, did_you_mean(name.text, known)));
}

std::string with_short_unit(std::string_view span) {
  static const std::map<std::string_view, std::string_view> units = {
      {"", "ms"}, {"M", "m"},    {"MS", "ms"},    {"MILLI", "ms"}, {"MILLISECOND", "ms"},
      {"S", "s"}, {"SEC", "s"},  {"SECOND", "s"}, {"MIN", "min"},  {"MINUTE", "min"},
      {"H", "h"}, {"HOUR", "h"}, {"D", "d"},      {"DAY", "d"}};
  span = formats::trimmed(span);
  const std::string_view number = span.substr(0, span.find_first_not_of("0123456789."));
  std::string unit = in_capitals(formats::trimmed(span.substr(number.size())));
  if (unit.size() > 2 && unit.ends_with('S')) unit.pop_back();
  const auto known = units.find(unit);
  return known == units.end() ? std::string(span) : fmt::format("{}{}", number, known->second);
}

}  // namespace

std::optional<Duration> parse_span(const Name& value) {
  const Duration span = at_place(value.place, [&] { return parse_duration(with_short_unit(value.text)); });
  return span > Duration(0) ? std::optional(span) : std::nullopt;
}

void Settings::set(const syntax::Option& setting) {
  if (const Key* key = find_key(setting.key)) at_place(setting.value.place, [&] { key->set(*this, setting.value); });
  texts[setting.key.text] = setting.value.text;
}

void Settings::reset(const std::optional<Name>& key) {
  if (key) find_key(*key);
  const Settings before = std::exchange(*this, {});
  for (const auto& [name, value] : before.texts) {
    if (key && name != key->text) set({{name}, {value}});
  }
}

void Settings::apply_to(Options& options) const {
  options.parallelism = parallelism.value_or(options.parallelism);
  options.time_zone = time_zone.value_or(options.time_zone);
  options.checkpoint_interval = checkpoint_interval.value_or(options.checkpoint_interval);
  options.from_savepoint = savepoint.value_or(options.from_savepoint);
  options.batch |= batch;
}

}  // namespace flow::sql
