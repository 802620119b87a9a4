#include "libflow/operators/split_ledger.hpp"

namespace flow {

std::vector<InputSplit> SplitLedger::unfinished() const {
  std::vector<InputSplit> splits;
  for (std::uint32_t index = 0; index < listed.size(); ++index) {
    const SplitProgress& split = listed[index];
    if (split.ended) continue;
    splits.push_back(
        {.description = split.position, .floor = split.watermark, .index = index, .time_state = split.time_state});
  }
  return splits;
}

std::vector<SplitProgress> merge_ledgers(std::span<const TaskState> readers) {
  std::vector<SplitProgress> splits;
  for (const TaskState& reader : readers) {
    auto ledger = unpack<SplitLedger>(reader.own, "its state");
    if (&reader == &readers.front()) splits = std::move(ledger.listed);
    for (auto& [index, progress] : ledger.taken) splits.at(index) = std::move(progress);
  }
  return splits;
}

}  // namespace flow
