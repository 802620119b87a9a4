#include "libflow/operators/split_discovery.hpp"

#include <algorithm>

#include "libflow/operators/held_split.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {
namespace {

/// Enough for a first watermark, even after a few bad or wild rows.
constexpr int most_probed_rows = 8;

/// The split's first watermark, held before the rows that lead to it. It stays at the minimum if the split starts
/// oddly.
Timestamp probe_floor(const AnySource& source, const InputSplit& split, const std::optional<TimeAssignment>& time,
                      const OperatorContext& context, const Batch& prototype) {
  // The rows are read again, and counted and reported then.
  OperatorContext quiet = context;
  quiet.warn = [](const std::string&) {};
  const HeldSplit::Reject skip = [](const BadRecord&) {};
  Counters counters;
  Outputs outputs({{prototype.make_empty()}});

  HeldSplit probe(split, source, time, {quiet, outputs, counters});
  Timestamp earliest = Timestamp::max();
  try {
    ReadStatus status = ReadStatus::more;
    for (int row = 0; row < most_probed_rows && status == ReadStatus::more; ++row) {
      outputs[0].clear();
      status = probe.read(1, skip, Timestamp::max(), context.environment.clock.now());
      if (probe.periodic()) probe.on_periodic(Timestamp::max());
      for (std::uint32_t position = 0; position < outputs[0].size(); ++position) {
        earliest = std::min(earliest, outputs[0].time_at(position));
      }
      if (probe.watermark() != Timestamp::min()) break;
    }
  } catch (const RecordError&) {
    return Timestamp::min();
  }
  return std::min(probe.watermark(), earliest - Duration(1));
}

}  // namespace

std::vector<InputSplit> discover_splits(const AnySource& source, const std::optional<TimeAssignment>& time,
                                        const OperatorContext& context, const Batch& prototype) {
  std::vector<InputSplit> splits;
  for (Bytes& description : source.list_splits(context)) splits.push_back({.description = std::move(description)});

  const bool has_floors =
      time && time->settings.active(context.options) && time->settings.basis != WatermarkBasis::clock;
  if (has_floors && splits.size() > 1 && source.traits().order == SplitOrder::in_turn) {
    for (InputSplit& split : splits) split.floor = probe_floor(source, split, time, context, prototype);
  }
  return splits;
}

}  // namespace flow
