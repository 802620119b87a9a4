#include "tools/cli/inspect.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/operators/split_ledger.hpp"
#include "libflow/time/time_text.hpp"
#include "libflow/types/layout.hpp"

namespace flow {
namespace {

std::string line(std::string_view label, const std::string& text) { return fmt::format("  {:<10} {}\n", label, text); }

std::string describe_watermark(Timestamp watermark) {
  if (watermark == Timestamp::max()) return "the input has ended";
  return watermark == Timestamp::min() ? "none" : to_string(watermark);
}

std::string describe_keyed(const OperatorState& saved, const TaskState& sample) {
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  Timestamp watermark = Timestamp::max();
  for (const TaskState& state : saved.subtasks) {
    entries += state.entries;
    bytes += state.keyed_bytes;
    watermark = std::min(watermark, state.watermark);
  }
  return line("key", to_string(from_bytes<Layout>(sample.key_layout))) +
         line("entry", to_string(from_bytes<Layout>(sample.entry_layout))) +
         line("entries", fmt::format("{} in {} bytes", entries, bytes)) +
         line("watermark", describe_watermark(watermark));
}

std::string describe_splits(const OperatorState& saved) {
  const auto splits = merge_ledgers(saved.subtasks).listed;
  Counters counted;
  for (const TaskState& state : saved.subtasks) counted += state.counters;
  return line("splits", fmt::format("{}, of which {} ended", splits.size(),
                                    std::ranges::count(splits, true, &SplitProgress::ended))) +
         line("read", std::to_string(counted.records_in));
}

}  // namespace

std::string describe_checkpoint(const Checkpoint& checkpoint) {
  std::string text =
      fmt::format("checkpoint {} of {}, taken at {} UTC by attempt {}\n", static_cast<std::uint64_t>(checkpoint.id),
                  checkpoint.job, to_string(checkpoint.taken), checkpoint.attempt);
  for (const OperatorState& saved : checkpoint.operators) {
    const TaskState& sample = *std::ranges::max_element(saved.subtasks, {}, &TaskState::meaning);
    if (sample.meaning.empty()) continue;
    text += fmt::format("\n\"{}\": {}\n", saved.name, sample.meaning);
    text += line("subtasks", std::to_string(saved.subtasks.size()));
    if (!sample.key_layout.empty()) text += describe_keyed(saved, sample);
    if (saved.source) text += describe_splits(saved);
  }
  return text;
}

}  // namespace flow
