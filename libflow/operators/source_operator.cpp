#include "libflow/operators/source_operator.hpp"

#include <algorithm>

#include "libflow/error.hpp"
#include "libflow/operators/split_discovery.hpp"

namespace flow {
namespace {

/// One read in this many goes to the split that has waited longest, so that one whose time stands still starves none.
constexpr std::uint64_t fairness_period = 16;

}  // namespace

SourceOperator::SourceOperator(const OperatorSetup& setup, std::shared_ptr<const AnySource> source,
                               std::optional<TimeAssignment> time)
    : Operator(setup),
      source_(std::move(source)),
      traits_(source_->traits()),
      time_(std::move(time)),
      reject_([this](const BadRecord& record) { reject(record); }) {}

void SourceOperator::start(TaskLink& link) {
  link_ = &link;
  if (context_.task.subtask == 0) {
    link.report(
        SplitsDiscovered{context_.task, traits_.order, discover_splits(*source_, time_, context_, outputs_[0])});
  }
  request_split_if_wanted();
}

void SourceOperator::assign(NextInputSplit next) {
  open_ = true;
  asking_ = false;
  pending_floor_ = next.pending_floor;
  if (!next.split) return;
  auto stamper = time_ ? time_->make_stamper({context_, outputs_, counters_}) : nullptr;
  if (stamper && stamper->periodic()) {
    next_periodic_ = std::min(next_periodic_, context_.environment.clock.now() + time_->settings.interval);
  }
  splits_.push_back(
      {next.split->id, source_->open_any(next.split->description, context_), std::move(stamper), next.split->floor});
}

Progress SourceOperator::read(std::uint32_t wanted) {
  if (splits_.empty() && !pending_floor_ && !asking_) return Progress::done;
  request_split_if_wanted();
  // Splits that are read side by side start together, or the first would be read with the others holding time back.
  if (asking_ && (splits_.empty() || traits_.order == SplitOrder::side_by_side)) return Progress::waiting;

  const Timestamp now = context_.environment.clock.now();
  call_periodic_generators(now);
  const auto split = next_to_read(now);
  if (split == splits_.end()) {
    rest(now);
    return Progress::waiting;
  }
  alarm_ = Timestamp::max();
  read_split(split, wanted, now);
  update_time();
  return Progress::more;
}

void SourceOperator::wake() {
  for (HeldSplit& split : splits_) split.rests_until = Timestamp::min();
}

void SourceOperator::commit(CheckpointId) {
  for (const Bytes& position : ended_) source_->commit(position);
  ended_.clear();
}

void SourceOperator::request_split_if_wanted() {
  if (asking_ || !pending_floor_) return;
  const bool has_work = std::ranges::any_of(splits_, [](const HeldSplit& split) { return !split.empty_since; });
  if (traits_.order == SplitOrder::in_turn && has_work) return;
  asking_ = true;
  link_->report(RequestNextInputSplit{context_.task});
}

SourceOperator::Splits::iterator SourceOperator::next_to_read(Timestamp now) {
  const bool take_turns = ++reads_ % fairness_period == 0;
  auto best = splits_.end();
  for (auto split = splits_.begin(); split != splits_.end(); ++split) {
    if (split->rests_until > now) continue;
    if (best == splits_.end() || (!take_turns && split->watermark() < best->watermark())) best = split;
  }
  return best;
}

void SourceOperator::read_split(Splits::iterator split, std::uint32_t wanted, Timestamp now) {
  Batch& records = outputs_[0];
  const std::uint32_t from = records.size();
  const std::uint64_t read_before = counters_.records_in;
  const ReadStatus status = split->reader->serve({records, split->id, wanted, reject_});
  counters_.records_in += records.size() - from;
  if (split->stamper) split->stamper->stamp(from, held_at(&*split));

  if (status == ReadStatus::ended) {
    ended_.push_back(split->reader->position());
    splits_.erase(split);
  } else {
    note_emptiness(*split, counters_.records_in > read_before, status, now);
    splits_.splice(splits_.end(), splits_, split);
  }
}

// Only a read that finds nothing can make a split idle, so a backlog behind a stalled sink never does.
void SourceOperator::note_emptiness(HeldSplit& split, bool got_records, ReadStatus status, Timestamp now) {
  if (got_records) split.empty_since.reset();
  if (status == ReadStatus::empty) {
    split.empty_since = split.empty_since.value_or(now);
    split.rests_until = now + traits_.poll_interval;
  }
  const auto timeout = time_ ? time_->settings.idle_after : std::nullopt;
  split.idle = timeout && split.empty_since && now - *split.empty_since >= *timeout;
}

void SourceOperator::call_periodic_generators(Timestamp now) {
  if (now < next_periodic_) return;
  next_periodic_ = now + time_->settings.interval;
  for (HeldSplit& split : splits_) {
    if (!split.idle) split.stamper->on_periodic(held_at(&split));
  }
}

void SourceOperator::update_time() {
  if (splits_.empty() && !pending_floor_) return;
  idle_ = !pending_floor_ && std::ranges::all_of(splits_, &HeldSplit::idle);
  // As in the valve: when all splits are idle, none of them holds the others' last records back.
  const Timestamp watermark =
      idle_ ? std::ranges::max_element(splits_, {}, &HeldSplit::watermark)->watermark() : held_at(nullptr);
  outputs_.mark_main(outputs_[0].size(), watermark);
}

Timestamp SourceOperator::held_at(const HeldSplit* except) const {
  Timestamp lowest = pending_floor_.value_or(Timestamp::max());
  for (const HeldSplit& split : splits_) {
    if (&split != except && !split.idle) lowest = std::min(lowest, split.watermark());
  }
  return lowest;
}

void SourceOperator::rest(Timestamp now) {
  alarm_ = std::min(next_periodic_, now + traits_.poll_interval);
  for (HeldSplit& split : splits_) {
    // Whatever causes the next step, all splits get a look.
    split.rests_until = Timestamp::min();
    if (time_ && time_->settings.idle_after && split.empty_since && !split.idle) {
      alarm_ = std::min(alarm_, *split.empty_since + *time_->settings.idle_after);
    }
  }
}

void SourceOperator::reject(const BadRecord& record) {
  if (context_.options.on_bad_record == OnBadRecord::stop) {
    throw Error(to_string(record) +
                "\n  Fix the row and run the same command again, or keep such rows aside with --on-bad-record=reject.");
  }
  if (counters_.rejected++ == 0) context_.warn("rejected " + to_string(record));
  ++counters_.records_in;
  typed<BadRecord>(outputs_[1]).push(record, Timestamp::min(), Origin());
}

}  // namespace flow
