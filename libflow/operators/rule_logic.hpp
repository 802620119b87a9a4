#pragma once

#include <span>
#include <utility>

#include "libflow/state/timers.hpp"
#include "libflow/types/layout.hpp"
#include "messages/checkpoint.hpp"

namespace flow {

/// One subtask's copy of the rules. Its input is an `Either` of a record and a rule.
template <class Rules, class Update>
struct RuleBook {
  Rules rules;
  Update update;

  /// Returns whether the input was a rule.
  bool absorb(const auto& input) {
    if (input.right) update(*input.right, rules);
    return input.right.has_value();
  }

  /// Barriers are aligned, so every subtask had seen the same rules.
  void restore(std::span<const TaskState> states) {
    if (!states.empty() && !states.front().drained) unpack_into(rules, states.front().own, "its rules");
  }
};

/// The logic of a `ProcessOperator` whose functions also see rules.
template <class Rules, class Update, class OnRecord, class OnTimer>
struct RuleLogic : RuleBook<Rules, Update> {
  OnRecord record_function;
  OnTimer timer_function;

  void on_record(auto&& input, auto& state, auto& context) {
    record_function(std::move(*input.left), std::as_const(this->rules), state, context);
  }

  void on_timer(const auto& key, Timer timer, auto& state, auto& context) {
    timer_function(key, timer, std::as_const(this->rules), state, context);
  }
};

}  // namespace flow
