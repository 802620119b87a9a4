#include "libflow/operators/source_operator.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

/// One read in this many goes to the split that has waited longest, so that one whose time stands still starves none.
constexpr std::uint64_t fairness_period = 16;

}  // namespace

SourceOperator::SourceOperator(const OperatorSetup& setup, std::shared_ptr<const AnySource> source,
                               std::optional<TimeAssignment> time)
    : Operator(setup),
      source_(std::move(source)),
      opener_(source_->for_subtask(context_)),
      traits_(source_->traits()),
      time_(std::move(time)),
      reject_([this](const BadRecord& record) { reject(record); }),
      vacancy_(time_ ? time_->settings : WatermarkSettings()) {
  if (!opener_) opener_ = source_;
  if (context_.task.subtask == 0) discovery_.emplace(*source_, time_, context_, outputs_[0], ledger_);
  if (time_ && time_->settings.aligned(context_.options)) alignment_.emplace(time_->settings.alignment->drift);
}

void SourceOperator::start(TaskLink& link) {
  link_ = &link;
  if (discovery_) link.report(discovery_->start());
  if (wants_split()) request_split();
}

void SourceOperator::assign(const NextInputSplit& next) {
  open_ = true;
  asking_ = false;
  listing_ = next.listing;
  set_pending(next.pending_floor, next.held_elsewhere);
  if (!next.split) return;
  if (splits_.emplace_back(*next.split, *opener_, time_, OperatorSetup{context_, outputs_, counters_}).periodic()) {
    next_periodic_ = std::min(next_periodic_, context_.environment.clock.now() + time_->settings.interval);
  }
}

void SourceOperator::set_pending(std::optional<Timestamp> floor, Timestamp held_elsewhere) {
  pending_floor_ = floor;
  // The clock is never behind another reader.
  if (time_ && time_->settings.basis != WatermarkBasis::clock) held_elsewhere_ = held_elsewhere;
  vacancy_.end();
}

void SourceOperator::set_group_watermark(Timestamp lowest_of_others) {
  if (alignment_) alignment_->set_lowest_of_others(lowest_of_others);
}

Progress SourceOperator::read(std::uint32_t wanted) {
  alarm_ = Timestamp::max();
  if (discovery_ && traits_.discovery_interval) {
    if (auto found = discovery_->look(context_.environment.clock.now())) link_->report(*std::move(found));
    alarm_ = discovery_->next_look();
  }
  const Progress progress = read_next(wanted);
  // It may hear that the other readers have taken every split before it has asked for one.
  open_ |= progress == Progress::done;
  if (alignment_) report_to_group(progress);
  return progress;
}

void SourceOperator::wake() {
  for (HeldSplit& split : splits_) split.rests_until = Timestamp::min();
}

void SourceOperator::save(const CheckpointOrder& checkpoint, Snapshot& snapshot) {
  for (Bytes& position : std::exchange(ended_, {})) uncommitted_.emplace(checkpoint.id, std::move(position));
  for (const HeldSplit& split : splits_) {
    uncommitted_.emplace(checkpoint.id, (ledger_.taken[split.index()] = split.progress()).position);
  }
  saved_ = checkpoint.id;
  if (discovery_) discovery_->save(checkpoint);
  snapshot.own = pack(ledger_);
}

void SourceOperator::restore(std::span<const TaskState> states) {
  if (discovery_ && !states.empty()) discovery_->restore(states);
}

void SourceOperator::commit(CheckpointId checkpoint) {
  for (auto next = uncommitted_.begin(); next != uncommitted_.upper_bound(checkpoint);
       next = uncommitted_.erase(next)) {
    opener_->commit(next->second);
  }
  if (discovery_) discovery_->commit(checkpoint);
}

void SourceOperator::measure_input(TaskMetrics& metrics) {
  InputMeter all = ended_splits_;
  for (const HeldSplit& split : splits_) all.add(split.meter());
  InputMetrics& input =
      metrics.input.emplace(all.read(time_ ? time_->settings : WatermarkSettings(), context_.options));
  input.endless = !traits_.finite;
  for (const HeldSplit& split : splits_) input.splits.push_back(split.metrics());
}

Progress SourceOperator::read_next(std::uint32_t wanted) {
  const Timestamp now = context_.environment.clock.now();
  if (splits_.empty() && !pending_floor_ && !asking_) {
    if (!traits_.discovery_interval) return Progress::done;
    update_time_without_splits(now);
    return Progress::waiting;
  }
  // Its newest split was found after a checkpoint whose trigger is still on its way here.
  if (saved_ < listing_.after) {
    alarm_ = now + Duration(1);
    return Progress::waiting;
  }
  ledger_.taken.erase(ledger_.taken.begin(), ledger_.taken.lower_bound(listing_.first));

  call_periodic_generators(now);
  if (alignment_) pause_splits_that_are_ahead();
  if (wants_split()) request_split();
  // Splits that are read side by side start together, or the first would be read with the others holding time back.
  if (asking_ && (splits_.empty() || traits_.order == SplitOrder::side_by_side)) return Progress::waiting;

  const auto split = next_to_read(now);
  const bool reads = split != splits_.end();
  if (reads) {
    read_split(split, wanted, now);
  } else {
    rest(now);
  }
  update_time();
  return reads ? Progress::more : Progress::waiting;
}

bool SourceOperator::wants_split() const {
  if (asking_ || !pending_floor_) return false;
  if (traits_.order == SplitOrder::side_by_side) return true;
  const auto has_work = [](const HeldSplit& split) { return !split.paused() && !split.silence().begun(); };
  if (std::ranges::any_of(splits_, has_work)) return false;
  // The pending split may be the very one that the paused ones wait for.
  return !has_paused_split() || (!crowded() && *pending_floor_ <= alignment_->limit(aligned_at()));
}

void SourceOperator::request_split() {
  asking_ = true;
  link_->report(RequestNextInputSplit{context_.task});
}

SourceOperator::Splits::iterator SourceOperator::next_to_read(Timestamp now) {
  const bool take_turns = ++reads_ % fairness_period == 0;
  auto best = splits_.end();
  for (auto split = splits_.begin(); split != splits_.end(); ++split) {
    if (split->paused() || split->rests_until > now) continue;
    if (best == splits_.end() || (!take_turns && split->watermark() < best->watermark())) best = split;
  }
  return best;
}

void SourceOperator::read_split(Splits::iterator split, std::uint32_t wanted, Timestamp now) {
  const ReadStatus status = split->read(wanted, reject_, ceiling(&*split), now);
  if (status == ReadStatus::ended) return end(split);
  if (status != ReadStatus::more) split->rests_until = now + traits_.poll_interval;
  splits_.splice(splits_.end(), splits_, split);
}

void SourceOperator::end(Splits::iterator split) {
  const bool watched = traits_.discovery_interval.has_value();
  ended_.push_back(split->progress().position);
  ledger_.taken[split->index()] = {.position = watched ? Bytes() : ended_.back(), .ended = true};
  if (watched) link_->report(SplitEnded{context_.task, split->index(), split->watermark(), saved_});
  ended_splits_.add_ended(split->meter());
  splits_.erase(split);
}

void SourceOperator::rest(Timestamp now) {
  for (HeldSplit& split : splits_) {
    // Whatever causes the next step, all splits get a look.
    split.rests_until = Timestamp::min();
    if (split.paused()) continue;
    alarm_ = std::min({alarm_, next_periodic_, now + traits_.poll_interval, split.next_look()});
  }
}

void SourceOperator::reject(const BadRecord& record) {
  if (context_.options.on_bad_record == OnBadRecord::stop) {
    // Only a file can be mended.
    throw Error(fmt::format("{}\n  {} such rows aside with --on-bad-record=reject.", to_string(record),
                            traits_.path ? "Fix the row and run the same command to resume, or keep" : "Keep"));
  }
  if (counters_.rejected++ == 0) context_.warn("rejected " + to_string(record));
  ++counters_.records_in;
  typed<BadRecord>(outputs_[1]).push(record, Timestamp::min(), Origin());
}

void SourceOperator::call_periodic_generators(Timestamp now) {
  if (now < next_periodic_) return;
  next_periodic_ = now + time_->settings.interval;
  for (HeldSplit& split : splits_) {
    if (!split.idle() && !split.paused()) split.on_periodic(ceiling(&split));
  }
}

void SourceOperator::update_time() {
  if (splits_.empty() && !pending_floor_) return;
  const bool all_idle = !pending_floor_ && std::ranges::all_of(splits_, &HeldSplit::idle);
  // As in the valve: when all splits are idle, none of them holds the others' last records back.
  announce(all_idle ? std::ranges::max_element(splits_, {}, &HeldSplit::watermark)->watermark() : ceiling(nullptr),
           all_idle);
}

void SourceOperator::update_time_without_splits(Timestamp now) {
  // Splits that last hold time themselves, wherever they are read.
  if (traits_.order == SplitOrder::side_by_side) return announce(Timestamp::min(), true);
  if (!time_ || !time_->settings.active(context_.options)) return;
  if (time_->settings.basis == WatermarkBasis::clock) {
    alarm_ = std::min(alarm_, now + time_->settings.interval);
    return announce(now - Duration(1), false);
  }
  const Timestamp reached = held_elsewhere_ == Timestamp::max() ? Timestamp::min() : held_elsewhere_;
  const Timestamp watermark = vacancy_.observe(now, std::max(reached, outputs_.watermark()));
  alarm_ = std::min(alarm_, vacancy_.next_look());
  announce(watermark, vacancy_.idle());
}

void SourceOperator::announce(Timestamp watermark, bool idle) {
  // An idle channel's watermarks are ignored, so one that the clock has moved takes a moment of activity.
  idle_ = idle && (!idle_ || watermark <= outputs_.watermark());
  outputs_.mark_main(outputs_[0].size(), watermark);
}

Timestamp SourceOperator::lowest_active(const HeldSplit* except) const {
  Timestamp lowest = Timestamp::max();
  for (const HeldSplit& split : splits_) {
    if (&split != except && !split.idle()) lowest = std::min(lowest, split.watermark());
  }
  return lowest;
}

Timestamp SourceOperator::held_at(const HeldSplit* except) const {
  return std::min(lowest_active(except), pending_floor_.value_or(Timestamp::max()));
}

void SourceOperator::pause_splits_that_are_ahead() {
  const Timestamp limit = alignment_->limit(aligned_at());
  for (HeldSplit& split : splits_) split.align_to(limit);
}

void SourceOperator::report_to_group(Progress progress) {
  const Timestamp watermark = aligned_at();
  if (alignment_->take_report(watermark, progress == Progress::waiting && has_paused_split())) {
    link_->report(ReportWatermark{context_.task, watermark});
  }
}

// To wait for a split that this reader will not open would be to wait forever.
Timestamp SourceOperator::aligned_at() const { return crowded() ? lowest_active(nullptr) : held_at(nullptr); }

bool SourceOperator::has_paused_split() const { return std::ranges::any_of(splits_, &HeldSplit::paused); }

bool SourceOperator::crowded() const {
  return traits_.order == SplitOrder::in_turn && splits_.size() >= most_aligned_splits;
}

}  // namespace flow
