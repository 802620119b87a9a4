#include "libflow/advice/survey.hpp"

#include <atomic>
#include <exception>

#include "libflow/error.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/time_format.hpp"

namespace flow::advice {
namespace {

constexpr std::size_t no_split = SIZE_MAX;

bool starts_ahead_of_clock(const TimeColumn& column, const OperatorContext& context) {
  formats::TimeFormat format(column.format.time_format, context.options.time_zone);
  const Timestamp horizon = context.environment.clock.now() + WatermarkSettings().future_tolerance;
  const auto is_ahead = [&](const std::string& text) {
    Timestamp time;
    return format.parse(formats::trimmed(text), time) == nullptr && time > horizon;
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(column.samples, is_ahead)) > column.samples.size();
}

}  // namespace

/// Aligned, so that no two count in one cache line.
struct alignas(128) Survey::Worker {
  Findings findings;
  /// The one that it reads, or failed at.
  std::size_t split = no_split;
  std::exception_ptr failure = {};
  std::size_t first_rejecting_split = no_split;
  std::string first_rejection = {};
};

struct Survey::Queue {
  std::atomic<std::size_t> next = 0;
  /// Splits from here on are not wanted. Those before a failed one still are, so that the first fault is reported.
  std::atomic<std::size_t> end;
};

Survey::Survey(const Question& question, const OperatorContext& context, const Workforce& workforce)
    : context_(context),
      workforce_(workforce),
      windows_(question.windows ? in_zone(question.windows, context.options.time_zone) : nullptr),
      delays_(delays_to_try(question.delays)),
      column_(
          find_time_column(question.time_column, question.input, first_rows(question.input, context, workforce.wait))),
      numbers_(judge_numbers(column_.samples, column_.format.time_format)),
      findings_(delays_) {
  // Milliseconds are left unsaid, so that the reader still refuses a number that looks like something else.
  if (numbers_.unit != nullptr && numbers_.unit->per_second != 1000) column_.format.time_format = numbers_.unit->format;
  is_ahead_of_clock_ = starts_ahead_of_clock(column_, context);
  records_ = question.input.open(column_.format, column_.schema);
  splits_ = records_->list_splits(context);
  read_all();
}

std::string Survey::describe(const Sightings::Place& place) const {
  return records_->describe(splits_[place.split], place.offset, context_.environment);
}

void Survey::read_all() {
  if (splits_.empty()) return;
  std::vector workers(std::min<std::size_t>(context_.parallelism, splits_.size()), Worker{findings_});
  Queue queue{.end = splits_.size()};
  workforce_.run(workers.size(), [&](std::size_t index) { work(workers[index], queue); });

  const auto failed_split = [](const Worker& worker) { return worker.failure ? worker.split : no_split; };
  if (const auto failure = std::ranges::min_element(workers, {}, failed_split)->failure)
    std::rethrow_exception(failure);
  for (const Worker& worker : workers) findings_ += worker.findings;
  first_rejection_ = std::ranges::min_element(workers, {}, &Worker::first_rejecting_split)->first_rejection;
}

void Survey::work(Worker& worker, Queue& queue) const {
  try {
    worker.split = queue.next++;
    const SplitOpener opener(*records_, context_);
    for (; worker.split < queue.end; worker.split = queue.next++)
      read(*opener.open(splits_[worker.split]), worker, queue);
  } catch (...) {
    worker.failure = std::current_exception();
    queue.end = std::min(queue.end.load(), worker.split);
  }
}

void Survey::read(RecordReader& reader, Worker& worker, const Queue& queue) const {
  using Outcome = RecordReader::Outcome;
  const Duration tolerance = is_ahead_of_clock_ ? Duration::max() : WatermarkSettings().future_tolerance;
  DisorderMeter meter(worker.split, windows_.get(), tolerance, context_, worker.findings);
  ++worker.findings.splits;
  TimeRecord record;
  while (worker.split < queue.end.load(std::memory_order_relaxed)) {
    const Outcome outcome = reader.next(&record);
    if (outcome == Outcome::record) {
      meter.add(record.time, reader.record_offset());
    } else if (outcome == Outcome::ended) {
      return meter.finish();
    } else if (outcome != Outcome::bad_record) {
      workforce_.wait();
    } else if (context_.options.on_bad_record == OnBadRecord::stop) {
      throw Error(to_string(reader.bad_record()) + "\n  Skip and count such rows with --on-bad-record=reject.");
    } else if (worker.findings.rejected++ == 0) {
      worker.first_rejecting_split = worker.split;
      worker.first_rejection = to_string(reader.bad_record());
    }
  }
}

}  // namespace flow::advice
