#include "libflow/runtime/task.hpp"

#include <algorithm>

#include "libflow/runtime/channels.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;

constexpr int calls_per_step = 8;
constexpr auto step_time = 1ms;
/// The longest that a part-full batch waits while its sender stays busy.
constexpr auto linger = 2ms;
constexpr Duration report_interval = 200ms;
/// With fewer records than this between two reports, holding partial sums back saves nothing that matters.
constexpr std::uint64_t few_records = 10'000;

OperatorContext context_for(const Program& program, const SubmitTask& submitted, const Environment& environment,
                            TaskLink& link, TaskMeter& meter) {
  const TaskId& id = submitted.task;
  const auto warn = [&link, id](std::string text) { link.report(JobWarning{id.attempt, std::move(text)}); };
  return {.task = id,
          .name = program.graph[id.vertex].name,
          .parallelism = program.graph[id.vertex].parallelism,
          .options = program.options,
          .environment = environment,
          .warn = warn,
          .wake = link.waker(),
          .recovery = {submitted.owner, submitted.restore.checkpoint, submitted.restore.attempt},
          .diagnose = [warn, &meter](Finding finding) {
            warn(to_string(finding));
            meter.keep(std::move(finding));
          }};
}

}  // namespace

Task::Task(std::shared_ptr<const Program> program, const SubmitTask& submitted, const Environment& environment,
           TaskLink& link)
    : program_(std::move(program)),
      link_(link),
      meter_{TimeSheet(environment.clock.elapsed())},
      context_(context_for(*program_, submitted, environment, link, meter_)),
      input_(input_channels(program_->graph, submitted.task)),
      output_(*program_, submitted.task, link),
      operator_(
          program_->nodes[index_of(submitted.task.vertex)].make_operator({context_, output_.outputs(), counters_})),
      source_(dynamic_cast<SourceOperator*>(operator_.get())),
      restorer_(submitted.restore, operator_->state_shape(), submitted.task.subtask, context_.parallelism) {
  operator_->restore(submitted.restore.states);
  input_.restore(restorer_.final_watermark());
  // Its input had ended, which makes whatever comes now late. As then, that must not end time downstream.
  if (restorer_.final_watermark() == Timestamp::max()) output_.outputs().mute_watermarks();
  output_.assume_watermark(submitted.restore.highest_watermark);
}

void Task::start() {
  if (source_ != nullptr) source_->start(link_);
}

void Task::receive(const NextInputSplit& next) {
  if (source_ != nullptr) source_->assign(next);
}

void Task::receive(const PendingSplitsChanged& update) {
  if (source_ != nullptr) source_->set_pending(update.pending_floor, update.held_elsewhere);
}

void Task::receive(const SplitEnded& news) {
  if (source_ != nullptr) source_->note(news);
}

void Task::receive(Wake) {
  if (source_ != nullptr) source_->wake();
}

void Task::receive(const GroupWatermark& update) {
  if (source_ != nullptr) source_->set_group_watermark(update.lowest);
}

void Task::commit(CheckpointId checkpoint) {
  const UserMetricTable::InUse user_metrics(meter_.user_metrics);
  operator_->commit(checkpoint);
}

void Task::take_checkpoint(const CheckpointOrder& checkpoint) {
  closed_ = checkpoint.closing;
  const StateShape shape = operator_->state_shape();
  Snapshot snapshot(group_bytes_);
  // Once the job has finished, no record will ever ask for a key's state. Until then, a resume may find more input.
  if (shape.key == nullptr || !checkpoint.final) operator_->save(checkpoint, snapshot);
  output_.broadcast<CheckpointBarrier>(checkpoint);

  TaskState state;
  state.own = std::move(snapshot.own);
  if (shape.key != nullptr || !state.own.empty()) state.meaning = shape.meaning;
  state.drained = drained_;
  state.counters = counters();
  if (shape.key != nullptr) {
    state.key_layout = to_bytes(*shape.key);
    state.entry_layout = to_bytes(*shape.entry);
    state.watermark = drained_ && !checkpoint.final ? Timestamp::max() : input_.watermark();
  }
  if (snapshot.entries() > 0) {
    state.entries = snapshot.entries();
    state.keyed = std::make_shared<const KeyedState>(snapshot.take_keyed());
    for (const Bytes& group : *state.keyed) state.keyed_bytes += group.size();
    group_bytes_ = state.keyed_bytes / static_cast<std::size_t>(std::ranges::count(*state.keyed, false, &Bytes::empty));
    group_bytes_ += group_bytes_ / 4;
  }
  meter_.state_bytes = state.own.size() + state.keyed_bytes;
  if (closed_) report_metrics();
  link_.acknowledge({context_.task, checkpoint.id, std::move(state)}, checkpoint.folder);
}

bool Task::step() {
  const Clock& clock = context_.environment.clock;
  const auto start = clock.elapsed();
  resting_ = brake_.holds(start);
  if (resting_) return false;
  meter_.time.begin(TimeSheet::Activity::busy, start);
  const UserMetricTable::InUse user_metrics(meter_.user_metrics);
  auto now = start;
  bool busy = true;
  for (int call = 0; busy && call < calls_per_step && now - start < step_time; ++call) {
    const std::uint64_t records_before = counters_.records_in;
    backpressured_ = output_.backlogged();
    busy = !backpressured_ && work();
    // After the work, so that a reader with no split has ended by now. Its end would otherwise wait behind its barrier,
    // and hold event time back for as long as the other readers take to send theirs.
    if (triggered_ && open()) take_checkpoint(*std::exchange(triggered_, std::nullopt));
    const auto then = std::exchange(now, clock.elapsed());
    pace_.observe(counters_.records_in - records_before, now - then);
  }
  if (busy && output_.runs_away()) brake_.note_work(now - start, now);
  if (!busy || now - last_flush_ >= linger) flush(now);
  meter_.time.begin(activity(busy), clock.elapsed());
  return busy;
}

TimeSheet::Activity Task::activity(bool has_more_to_do) const {
  if (backpressured_) return TimeSheet::Activity::backpressured;
  // To wait for an answer in mid-batch is work, and to wait for a thread is not.
  return batch_ && !has_more_to_do ? TimeSheet::Activity::busy : TimeSheet::Activity::idle;
}

std::optional<Timestamp> Task::alarm() const {
  if (resting_) return context_.environment.clock.now() + Brake::rest;
  Timestamp alarm = backpressured_ || drained_ || closed_ ? Timestamp::max() : operator_->alarm();
  if (owes_report()) alarm = std::min(alarm, next_report_);
  return alarm == Timestamp::max() ? std::nullopt : std::optional(alarm);
}

Counters Task::counters() const {
  Counters counters = counters_;
  counters.records_out = output_.records_out();
  return counters;
}

Counters Task::counters_to_report() {
  ++counters_.serial;
  return reported_ = counters();
}

void Task::report_metrics() {
  TaskMetrics metrics = meter_.read(context_.environment.clock.elapsed());
  metrics.counters = counters();
  metrics.idle = announced_idle_;
  metrics.open_windows = operator_->open_windows();
  metrics.top_keys = output_.top_keys();
  operator_->measure_input(metrics);
  metrics.watermark = metrics.input ? output_.outputs().watermark() : input_.watermark();
  if (drained_) metrics.watermark = Timestamp::max();
  link_.report(ReportMetrics{context_.task, std::move(metrics)});
}

bool Task::work() {
  const Progress progress = next_call();
  announce_idleness();
  output_.ship();
  return progress != Progress::waiting;
}

Progress Task::next_call() {
  if (closed_) return Progress::waiting;
  if (output_.outputs().deferring()) {
    output_.outputs().continue_deferred();
    return Progress::more;
  }
  if (!restorer_.done()) return restorer_.step(*operator_);
  if (source_ != nullptr) return drained_ ? Progress::waiting : continue_to_end();
  if (in_alarm_) return continue_alarm();
  if (batch_) return continue_batch();
  if (watermark_) return continue_watermark();
  if (!input_.ended() && alarm_has_rung()) return continue_alarm();

  const bool starved = !input_.ready() && !input_.ended();
  const Progress settled = input_.data_is_next() ? Progress::done : operator_->settle(starved);
  if (settled != Progress::done) return settled;
  if (input_.ended() && !drained_) return continue_to_end();
  if (!input_.ready()) return Progress::waiting;

  // Acted on in the same call: a subtask whose input opens by ending must send nothing before its own end.
  take_input();
  if (batch_) return continue_batch();
  if (watermark_) return continue_watermark();
  return input_.ended() && !drained_ ? continue_to_end() : Progress::done;
}

bool Task::alarm_has_rung() const {
  return operator_->alarm() != Timestamp::max() && operator_->alarm() <= context_.environment.clock.now();
}

void Task::take_input() {
  InputGate::Item item = input_.take();
  if (auto* records = std::get_if<Records>(&item)) {
    counters_.records_in += records->batch->combined();
    const Input input{.batch = *records->batch, .connection = input_.connection_of(records->channel)};
    batch_.emplace(BatchInWork{std::move(*records), input});
  } else if (const auto* watermark = std::get_if<Timestamp>(&item)) {
    watermark_ = *watermark;
  } else if (const auto* barrier = std::get_if<CheckpointOrder>(&item)) {
    take_checkpoint(*barrier);
  }
}

Progress Task::continue_batch() {
  Input& input = batch_->input;
  const std::uint32_t from = input.position;
  input.limit = std::min(input.batch.size(), from + pace_.records());
  const Progress progress = operator_->process(input);
  counters_.records_in += input.position - from;
  if (progress == Progress::done) {
    link_.send_upstream(input_.credit_for(std::move(batch_->message)));
    batch_.reset();
  }
  return progress;
}

Progress Task::continue_watermark() {
  const Progress progress = operator_->advance(*watermark_);
  if (progress == Progress::done) watermark_.reset();
  return progress;
}

Progress Task::continue_alarm() {
  const Progress progress = operator_->on_alarm(context_.environment.clock.now(), !input_.has_records());
  in_alarm_ = progress != Progress::done;
  return progress;
}

Progress Task::continue_to_end() {
  Progress progress = Progress::done;
  if (!cut_short_) progress = source_ != nullptr ? source_->read(pace_.records()) : operator_->finish();
  if (progress == Progress::done && !output_.outputs().deferring()) {
    output_.broadcast<EndOfInput>();
    drained_ = true;
  }
  return progress;
}

void Task::announce_idleness() {
  const bool idle = operator_->idle() || (source_ == nullptr && input_.idle() && !input_.ended());
  if (drained_ || idle == announced_idle_) return;
  // The watermark that came with the news goes first: on an idle channel it would be ignored.
  if (idle && (watermark_ || output_.outputs().deferring())) return;
  announced_idle_ = idle;
  if (idle) {
    output_.broadcast<Idle>();
    output_.assume_watermark(Timestamp::max());
  } else {
    output_.announce<Active>();
  }
}

void Task::flush(std::chrono::nanoseconds now) {
  last_flush_ = now;
  // A restore can fire windows before the input is open, and gets no credit until all its own channels are.
  if (!open() && !backpressured_) return;
  operator_->flush();
  output_.flush();
  counters_.wait = current_wait();
  report_if_due();
  backpressured_ |= output_.backlogged();
}

std::optional<Wait> Task::current_wait() const {
  const std::optional<Timestamp> until = drained_ ? std::nullopt : operator_->waiting_for();
  // The watermark may have come, in a batch that is still being worked on.
  if (!until || *until <= input_.watermark()) return std::nullopt;
  return Wait{*until, input_.watermark()};
}

void Task::report_if_due() {
  if (!owes_report()) return;
  const Timestamp now = context_.environment.clock.now();
  if (now < next_report_) return;
  next_report_ = now + report_interval;
  // A window cannot say that it waits while its only records are partial sums at their senders.
  release_put_off_ = output_.backlogged() || counters_.records_in - reported_.records_in >= few_records;
  if (!release_put_off_) output_.release();
  link_.report(ReportCounters{context_.task, counters_to_report()});
}

}  // namespace flow
