#include "libflow/operators/held_split.hpp"

#include <utility>

namespace flow {
namespace {

std::string name_of(const InputSplit& split, const AnySource& source) {
  const std::string name = source.name_of(split.description);
  return name.empty() ? "split " + std::to_string(split.index) : name;
}

}  // namespace

HeldSplit::HeldSplit(const InputSplit& split, const AnySource& source, const std::optional<TimeAssignment>& time,
                     const OperatorSetup& setup)
    : id_(split.id),
      index_(split.index),
      records_(setup.outputs[0]),
      counters_(setup.counters),
      reader_(source.open_any(split.description, setup.context)),
      stamper_(time ? time->make_stamper(setup) : nullptr),
      meter_(name_of(split, source), stamper_.get(), setup.context.environment.clock.now()),
      floor_(split.floor),
      silence_(time ? time->settings : WatermarkSettings()) {
  if (stamper_) stamper_->restore(split.floor, split.time_state);
  if (time && time->settings.aligned(setup.context.options)) stride_.emplace(time->settings.alignment->drift);
}

ReadStatus HeldSplit::read(std::uint32_t wanted, const Reject& reject, Timestamp ceiling, Timestamp now) {
  const std::uint32_t from = records_.size();
  const std::uint64_t rows_before = counters_.records_in;
  const Timestamp watermark_before = watermark();
  if (stride_) wanted = std::min(wanted, stride_->records());

  reader_watermarks_.clear();
  const ReadStatus status = reader_->serve({records_, id_, wanted, reject, reader_watermarks_});
  meter_.count_rejected(counters_.records_in - rows_before);
  counters_.records_in += records_.size() - from;
  if (stamper_) stamp(from, ceiling);
  meter_.observe(records_, from, now);

  // Rejected rows and watermarks are signs of life too.
  const auto items = static_cast<std::uint32_t>(counters_.records_in - rows_before + reader_watermarks_.size());
  if (stride_) stride_->observe(items, watermark() - watermark_before);
  in_the_future_ = stamper_ && stamper_->always_ahead() && (in_the_future_ || status == ReadStatus::empty);
  pending_ = status == ReadStatus::pending;
  if (items > 0 || pending_) silence_.end();
  items > 0 || pending_ ? meter_.note_life(now) : meter_.note_empty(now);
  if (status == ReadStatus::empty) floor_ = silence_.observe(now, watermark());
  return status;
}

SplitMetrics HeldSplit::metrics() const {
  SplitMetrics metrics = meter_.read();
  metrics.watermark = watermark();
  metrics.idle = idle();
  metrics.paused = paused_;
  return metrics;
}

void HeldSplit::stamp(std::uint32_t from, Timestamp ceiling) {
  for (const Mark& mark : reader_watermarks_) {
    stamper_->stamp(std::exchange(from, mark.position), mark.position, ceiling);
    stamper_->on_reader_watermark(mark, ceiling);
  }
  stamper_->stamp(from, records_.size(), ceiling);
}

void HeldSplit::align_to(Timestamp limit) {
  // An idle split is still polled, or it could gather a backlog while time passes it by.
  paused_ = !idle() && watermark() > limit;
  if (paused_) silence_.end();
}

}  // namespace flow
