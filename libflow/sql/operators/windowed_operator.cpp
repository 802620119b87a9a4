#include "libflow/sql/operators/windowed_operator.hpp"

namespace flow::sql {
namespace {

OperatorContext with_clock(const OperatorContext& context, const Clock& clock) {
  const Environment& machine = context.environment;
  return {.task = context.task,
          .name = context.name,
          .parallelism = context.parallelism,
          .options = context.options,
          .environment = {clock, machine.random, machine.files, machine.output},
          .warn = context.warn,
          .wake = context.wake,
          .recovery = context.recovery};
}

}  // namespace

std::shared_ptr<const WindowGrid> WindowSetup::grid_or_ends() const {
  return grid ? grid : std::make_shared<const SlidingGrid>(tumbling(Duration(1)));
}

WindowedOperator::WindowedOperator(const OperatorSetup& setup, KeyedSetup keyed, const WindowSetup& windows)
    : Operator(setup),
      view_(keyed.inlets),
      clock_face_(windows.time, context_.options.time_zone),
      keyed_(std::move(keyed)),
      windows_are_given_(windows.are_given()),
      local_clock_(context_.environment.clock, clock_face_),
      local_context_(with_clock(context_, local_clock_)),
      // The third port is only lent, so that the engine's operator sees when it is full.
      engine_outputs_({{make_batch<Nothing>({})}, {make_batch<RowRef>({})}, {BatchPtr(BatchPtr(), &outputs_[0])}}) {}

Progress WindowedOperator::call_engine(const auto& call) {
  out().shape(keyed_.output);
  const Progress progress = call();
  if (Batch& late = engine_outputs_[1]; late.has_records()) {
    for (const Record<RowRef>& record : typed<RowRef>(late).records()) view_.set_aside(record, outputs_[1]);
    late.clear();
  }
  alarm_ = clock_face_.instant(engine_->alarm());
  return progress;
}

void WindowedOperator::load(Batch& batch) {
  TypedBatch<RowRef>& records = view_.records();
  records.give_partials(batch.take_partials());
  if (windows_are_given_) {
    for (Record<RowRef>& record : records.records()) record.time = record.time - Duration(1);
  } else if (clock_face_.shifts() && keyed_.inlets.front().time) {
    for (Record<RowRef>& record : records.records()) record.time = clock_face_.local(record.time);
  }
  if (clock_face_.shifts()) {
    for (Mark& mark : records.marks()) mark.watermark = clock_face_.local_watermark(mark.watermark);
  }
  if (records.has_records()) prepare();
}

Progress WindowedOperator::process(Input& input) {
  const Progress progress = view_.process(
      input, [&] { load(input.batch); },
      [&](Input& records) { return call_engine([&] { return engine_->process(records); }); });
  if (input.next_mark > 0) outputs_.mark(input.batch.marks()[input.next_mark - 1].watermark);
  return progress;
}

Progress WindowedOperator::advance(Timestamp watermark) {
  const Progress progress = call_engine([&] { return engine_->advance(clock_face_.local_watermark(watermark)); });
  if (progress == Progress::done) outputs_.mark(watermark);
  return progress;
}

Progress WindowedOperator::finish() {
  return call_engine([&] { return engine_->finish(); });
}

Progress WindowedOperator::on_alarm(Timestamp now, bool starved) {
  return call_engine([&] { return engine_->on_alarm(clock_face_.local(now), starved); });
}

std::optional<Timestamp> WindowedOperator::waiting_for() const {
  const std::optional<Timestamp> local = engine_->waiting_for();
  return local ? std::optional(clock_face_.instant(*local)) : std::nullopt;
}

StateShape WindowedOperator::state_shape() const {
  StateShape shape = engine_->state_shape();
  shape.meaning = keyed_.meaning + ", in " + shape.meaning;
  if (clock_face_.shifts()) shape.meaning += " in " + context_.options.time_zone.name();
  return shape;
}

void WindowedOperator::restore_entry(Deserializer& entries) {
  engine_->restore_entry(entries);
  alarm_ = clock_face_.instant(engine_->alarm());
}

}  // namespace flow::sql
