#include "actors/user/ask_operator.hpp"

#include <fmt/core.h>

#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

/// Keeps a deadline within the range of nanoseconds, even for `Duration::max()`.
constexpr Duration longest_timeout = std::chrono::years(100);

}  // namespace

AskOperatorBase::AskOperatorBase(const OperatorSetup& setup, const UserActor& actor, AskOptions options)
    : Operator(setup), requests_(actor, setup.context.wake), options_(options) {
  options_.timeout = std::min(options_.timeout, longest_timeout);
}

Progress AskOperatorBase::advance(Timestamp watermark) {
  // Watermarks that come without records must not pile up behind one slow answer.
  const auto too_many = [this] { return watermarks_.size() >= options_.max_in_flight + Batch::max_marks; };
  if (too_many()) {
    if (const Progress progress = pass_on(); too_many()) return progress;
  }
  if (questions_.empty()) return Operator::advance(watermark);
  watermarks_.push_back({emitted_ + questions_.size(), watermark});
  return Progress::done;
}

Progress AskOperatorBase::settle(bool) { return pass_on(); }

Progress AskOperatorBase::make_room() {
  const Progress progress = pass_on();
  return progress == Progress::waiting && questions_.size() < options_.max_in_flight ? Progress::done : progress;
}

bool AskOperatorBase::ask(caf::message request, Timestamp time, Origin origin) {
  requests_.send(std::move(request));
  questions_.push_back({time, origin, now_ + options_.timeout});
  return questions_.size() < options_.max_in_flight;
}

void AskOperatorBase::fail_for_timeout() const {
  throw Error(fmt::format("{} did not answer within {}\n  Raise the timeout, lower max_in_flight, or give a fallback.",
                          requests_.actor().name(), to_string(options_.timeout)));
}

Progress AskOperatorBase::pass_on() {
  const Clock& clock = context_.environment.clock;
  now_ = clock.elapsed();
  alarm_ = Timestamp::max();
  while (!questions_.empty()) {
    if (outputs_[0].full()) return Progress::more;
    if (!emit_oldest()) {
      alarm_ = clock.now() + std::chrono::ceil<Duration>(questions_.front().deadline - now_);
      return Progress::waiting;
    }
    requests_.pop();
    questions_.pop_front();
    ++emitted_;
    for (; !watermarks_.empty() && watermarks_.front().position == emitted_; watermarks_.pop_front()) {
      outputs_.mark(watermarks_.front().time);
    }
  }
  return Progress::done;
}

// The answer is looked for first, so that a stall further down the job never times out a request.
bool AskOperatorBase::emit_oldest() {
  const Question& question = questions_.front();
  try {
    if (emit_answer(question)) return true;
    if (now_ < question.deadline) return false;
    emit_fallback(question);
    return true;
  } catch (...) {
    throw current_error(question.origin);
  }
}

}  // namespace flow
