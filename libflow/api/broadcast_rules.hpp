#pragma once

#include <utility>

#include "libflow/api/process.hpp"
#include "libflow/api/two_streams.hpp"
#include "libflow/operators/rule_logic.hpp"
#include "libflow/operators/rule_operator.hpp"

namespace flow {

/// What `Stream::broadcast(initial, update)` gives, for `connect`.
template <class Rule, class Rules, class Update>
struct BroadcastRules {
  static_assert(
      Serializable<Rules>,
      "flow: rules must be serializable. Describe the struct with BOOST_DESCRIBE_STRUCT(Type, (), (its, members))");

  Stream<Rule> changes;
  Rules initial;
  Update update;
};

/// A stream, keyed or not, whose operator sees the rules that have reached it so far.
template <class Main, class Rule, class Rules, class Update>
class StreamWithRules {
  using T = typename Main::Value;
  using Time = typename Main::Clock;
  using Both = Either<T, Rule>;

 public:
  StreamWithRules(Main main, BroadcastRules<Rule, Rules, Update> rules)
      : main_(std::move(main)), rules_(std::move(rules)) {
    check_fully_described<Rules>();
  }

  /// `function(record, rules)` gives one result, or `function(record, rules, collector)` emits any number.
  template <class Out = void, class Function>
  auto flat_map(Function function) const {
    auto emit = emitting<Out, T&&, const Rules&>(std::move(function));
    using Item = typename decltype(emit)::Item;
    using Apply = RuleOperator<Both, Item, RuleBook<Rules, Update>, decltype(emit)>;
    return with_rules(as_side<Both, &Both::left>(main_, true))
        .template then<Item>({.kind = "rules", .make_operator = operator_factory<Apply>(rule_book(), emit)});
  }

  /// As `KeyedStream::process`, with the rules before the state: `on_record(record, rules, state, context)` and
  /// `on_timer(key, timer, rules, state, context)`.
  template <class Out = void, class State, class OnRecord, class OnTimer = NoTimers>
  auto process(State initial, OnRecord on_record, OnTimer on_timer = {}) const {
    static_assert(requires { main_.key_of(); }, "flow: process needs a key. Call key_by before connect");
    using Item = CollectedBy<OnRecord, Out>;
    using Key = KeyType<std::remove_cvref_t<decltype(main_.key_of())>, T>;
    static_assert(std::invocable<OnRecord&, T&&, const Rules&, State&, Context<Item>&>,
                  "flow: process needs a function of (const Record&, const Rules&, State&, flow::Context<Result>&)");
    static_assert(std::invocable<OnTimer&, const Key&, Timer, const Rules&, State&, Context<Item>&>,
                  "flow: the function for timers takes (const Key&, flow::Timer, const Rules&, State&, "
                  "flow::Context<Result>&)");
    const auto key_of = [inner = main_.key_of()](const Both& record) -> decltype(auto) {
      return std::invoke(inner, *record.left);
    };
    return add_process<Item>(
        "process", with_rules(as_side<Both, &Both::left>(unrouted(main_), true).key_by(key_of)), key_of,
        std::move(initial),
        RuleLogic<Rules, Update, OnRecord, OnTimer>{rule_book(), std::move(on_record), std::move(on_timer)});
  }

 private:
  RuleBook<Rules, Update> rule_book() const { return {rules_.initial, rules_.update}; }

  Stream<Both, Time> with_rules(const Stream<Both>& records) const {
    return Stream<Both, Time>(
        records.union_with(as_side<Both, &Both::right>(unrouted(rules_.changes), false).broadcast()).handle());
  }

  Main main_;
  BroadcastRules<Rule, Rules, Update> rules_;
};

}  // namespace flow
