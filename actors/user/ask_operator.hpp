#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <utility>

#include <caf/make_message.hpp>

#include "actors/user/request_queue.hpp"
#include "libflow/runtime/replay.hpp"

namespace flow {

struct AskOptions {
  /// For each subtask, the most records that have been asked about and not passed on.
  std::uint32_t max_in_flight = 256;
  /// From when the request is sent, so it includes the wait in the actor's mailbox.
  Duration timeout = std::chrono::seconds(30);
};

/// Keeps requests in flight across batches and watermarks, and passes results and watermarks on in the input's order.
class AskOperatorBase : public Operator {
 public:
  Progress advance(Timestamp watermark) final;
  Progress settle(bool starved) final;

 protected:
  struct Question {
    Timestamp time;
    Origin origin;
    /// On the clock that measures, which never jumps.
    std::chrono::nanoseconds deadline{};
  };

  AskOperatorBase(const OperatorSetup& setup, const UserActor& actor, AskOptions options);

  /// Passes on what it can. It is `done` if there is then room for another request.
  Progress make_room();
  /// Returns whether there is room for another.
  bool ask(caf::message request, Timestamp time, Origin origin);
  [[noreturn]] void fail_for_timeout() const;

  RequestQueue requests_;

 private:
  struct HeldWatermark {
    /// It follows this many results.
    std::uint64_t position = 0;
    Timestamp time;
  };

  // Each emits the result for the oldest request. The first returns false if the answer has not come.
  virtual bool emit_answer(const Question& question) = 0;
  virtual void emit_fallback(const Question& question) = 0;

  /// It is `done` if nothing is left in flight.
  Progress pass_on();
  bool emit_oldest();

  AskOptions options_;
  /// One for each open request.
  std::deque<Question> questions_;
  std::deque<HeldWatermark> watermarks_;
  std::uint64_t emitted_ = 0;
  /// Read once a call, not once a record.
  std::chrono::nanoseconds now_{};
};

template <class In, class Out>
class AskOperator final : public AskOperatorBase {
 public:
  /// Empty if a timeout fails the job.
  using Fallback = std::function<Out(In)>;

  AskOperator(const OperatorSetup& setup, const UserActor& actor, AskOptions options, Fallback fallback)
      : AskOperatorBase(setup, actor, options), fallback_(std::move(fallback)) {}

  Progress process(Input& input) override {
    if (const Progress progress = make_room(); progress != Progress::done) return progress;
    return replay<In>(*this, input, [this](Record<In>& record) {
      if (fallback_) asked_.push_back(record.value);
      return ask(caf::make_message(std::move(record.value)), record.time, record.origin);
    });
  }

 private:
  bool emit_answer(const Question& question) override {
    Out* answer = requests_.oldest_answer_as<Out>("the result type of flow::ask");
    if (answer != nullptr) emit(std::move(*answer), question);
    return answer != nullptr;
  }

  void emit_fallback(const Question& question) override {
    if (!fallback_) fail_for_timeout();
    emit(fallback_(std::move(asked_.front())), question);
  }

  void emit(Out&& result, const Question& question) {
    typed<Out>(outputs_[0]).push(std::move(result), question.time, question.origin);
    if (fallback_) asked_.pop_front();
  }

  Fallback fallback_;
  /// The records of the open requests, if the fallback may need them.
  std::deque<In> asked_;
};

}  // namespace flow
