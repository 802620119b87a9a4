#include "libflow/operators/split_ledger.hpp"

namespace flow {

SplitLedger merge_ledgers(std::span<const TaskState> readers) {
  SplitLedger merged;
  for (const TaskState& reader : readers) {
    auto ledger = unpack<SplitLedger>(reader.own, "its state");
    auto taken = std::exchange(ledger.taken, {});
    if (&reader == &readers.front()) merged = std::move(ledger);
    for (auto& [index, progress] : taken) {
      // One before the list has ended for good. One after it is unread, and will be found again.
      if (index >= merged.first && index - merged.first < merged.listed.size()) {
        merged.listed[index - merged.first] = std::move(progress);
      }
    }
  }
  return merged;
}

}  // namespace flow
