#include "libflow/operators/split_discovery.hpp"

#include <algorithm>

#include "libflow/operators/held_split.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {
namespace {

/// Enough for a first watermark, even after a few bad or wild rows.
constexpr int most_probed_rows = 8;

}  // namespace

SplitDiscovery::SplitDiscovery(const AnySource& source, const std::optional<TimeAssignment>& time,
                               const OperatorContext& context, const Batch& prototype, SplitLedger& ledger)
    : source_(source),
      traits_(source.traits()),
      time_(time),
      context_(context),
      prototype_(prototype),
      ledger_(ledger) {}

void SplitDiscovery::restore(std::span<const TaskState> states) {
  restored_ = true;
  ledger_ = merge_ledgers(states);
  ledger_.first = 0;
  if (traits_.discovery_interval) std::erase_if(ledger_.listed, std::mem_fn(&SplitProgress::ended));

  std::vector<Bytes> positions(ledger_.listed.size());
  std::ranges::transform(ledger_.listed, positions.begin(), &SplitProgress::position);
  if (traits_.discovery_interval) {
    finder().take_back(positions);
  } else {
    source_.resume(positions, context_);
  }
  auto position = positions.begin();
  for (SplitProgress& split : ledger_.listed) split.position = std::move(*position++);
  positions.erase(positions.begin(), position);
  if (finder_) std::erase_if(ledger_.listed, [](const SplitProgress& split) { return split.position.empty(); });

  if (!ledger_.final) {
    add(std::move(positions));
  } else if (!positions.empty()) {
    context_.warn(
        "the job had already finished when its input grew, and only commits its output\n"
        "  To read all that is there now, run it again.");
  }
}

SplitsDiscovered SplitDiscovery::start() {
  if (!restored_) add(source_.list_splits(context_));
  if (traits_.discovery_interval) {
    add(finder().look());
    next_look_ = context_.environment.clock.now() + *traits_.discovery_interval;
  }
  return report(0);
}

std::optional<SplitsDiscovered> SplitDiscovery::look(Timestamp now) {
  if (now < next_look_) return std::nullopt;
  const std::size_t known = ledger_.listed.size();
  add(finder_->look());
  next_look_ = context_.environment.clock.now() + *traits_.discovery_interval;
  return ledger_.listed.size() > known ? std::optional(report(known)) : std::nullopt;
}

void SplitDiscovery::save(const CheckpointOrder& checkpoint) {
  saved_ = checkpoint.id;
  ledger_.final |= checkpoint.final;
  if (finder_) ledger_.finder = finder_->memory();
}

void SplitDiscovery::commit(CheckpointId checkpoint) {
  if (!finder_) return;
  const auto covered = [&](const SplitEnded& end) { return end.after < checkpoint; };
  for (const SplitEnded& end : ended_) {
    if (covered(end)) ledger_.listed.at(end.index - ledger_.first) = {.position = {}, .ended = true};
  }
  std::erase_if(ended_, covered);
  for (; !ledger_.listed.empty() && ledger_.listed.front().ended; ++ledger_.first) ledger_.listed.pop_front();
}

SplitFinder& SplitDiscovery::finder() {
  if (!finder_) finder_ = source_.watch(ledger_.finder, context_);
  if (!finder_) throw Error("a source with a discovery_interval must override watch");
  return *finder_;
}

void SplitDiscovery::add(std::vector<Bytes> descriptions) {
  const bool has_floors =
      time_ && time_->settings.active(context_.options) && time_->settings.basis != WatermarkBasis::clock;
  const bool probes = has_floors && descriptions.size() > 1 && traits_.order == SplitOrder::in_turn;
  for (Bytes& description : descriptions) {
    const Timestamp floor = probes ? probe_floor(description) : Timestamp::min();
    ledger_.listed.push_back({std::move(description), floor});
  }
}

// The split's first watermark, held before the rows that lead to it. It stays at the minimum if the split starts oddly.
Timestamp SplitDiscovery::probe_floor(const Bytes& description) const {
  // The rows are read again, and counted and reported then.
  OperatorContext quiet = context_;
  quiet.warn = [](const std::string&) {};
  const HeldSplit::Reject skip = [](const BadRecord&) {};
  Counters counters;
  Outputs outputs({{prototype_.make_empty()}});

  HeldSplit probe({.description = description}, source_, time_, {quiet, outputs, counters});
  Timestamp earliest = Timestamp::max();
  try {
    ReadStatus status = ReadStatus::more;
    for (int row = 0; row < most_probed_rows && status == ReadStatus::more; ++row) {
      outputs[0].clear();
      status = probe.read(1, skip, Timestamp::max(), context_.environment.clock.now());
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

SplitsDiscovered SplitDiscovery::report(std::size_t from) const {
  SplitsDiscovered found{context_.task, traits_.order, {}, finder_ != nullptr, {saved_, ledger_.first}};
  for (std::size_t place = from; place < ledger_.listed.size(); ++place) {
    const SplitProgress& split = ledger_.listed[place];
    if (split.ended) continue;
    found.splits.push_back({.description = split.position,
                            .floor = split.watermark,
                            .index = ledger_.first + static_cast<std::uint32_t>(place),
                            .time_state = split.time_state});
  }
  return found;
}

}  // namespace flow
