#pragma once

#include <concepts>
#include <functional>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>

#include "libflow/api/event_time.hpp"
#include "libflow/api/function_traits.hpp"
#include "libflow/api/stream_handle.hpp"
#include "libflow/operators/sink_operator.hpp"
#include "libflow/operators/timestamp_operator.hpp"
#include "libflow/operators/transformations.hpp"
#include "libflow/state/key_map.hpp"
#include "libflow/types/fully_described.hpp"

namespace flow {

/// Whether a stream's records have event times.
struct Untimed {};
struct Timed {};

template <class T, class Time = Untimed>
class Stream;
template <class T>
using TimedStream = Stream<T, Timed>;
template <class T, class Time, class KeyOf>
class KeyedStream;
template <class Rule, class Rules, class Update>
struct BroadcastRules;
template <class Main, class Rule, class Rules, class Update>
class StreamWithRules;

/// The key of a stream whose records all go to one subtask.
struct NoKey {
  std::monostate operator()(const auto&) const { return {}; }
};

/// A sink in a job. Its `name` and `parallelism` are set as those of a `Stream` are.
class SinkHandle {
 public:
  explicit SinkHandle(StreamHandle handle) : handle_(std::move(handle)) {}

  SinkHandle name(std::string name) const {
    handle_.plan().set_name(handle_.producer("a name"), std::move(name));
    return *this;
  }

  SinkHandle parallelism(std::uint32_t subtasks) const {
    handle_.plan().set_parallelism(handle_.producer("a parallelism"), subtasks);
    return *this;
  }

 private:
  StreamHandle handle_;
};

/// Records on their way through a job. A stream is a cheap handle, and any number of operators may read it.
///
/// Each subtask of an operator has its own copy of the function given here, and calls it from one thread at a time.
/// What a function captures by reference is shared by all subtasks.
template <class T, class Time>
class Stream {
 public:
  using Value = T;
  using Clock = Time;

  explicit Stream(StreamHandle handle) : handle_(std::move(handle)) {}

  /// A timed stream is a stream.
  template <std::same_as<Timed> Other>
    requires std::same_as<Time, Untimed>
  Stream(const Stream<T, Other>& timed) : handle_(timed.handle()) {}

  /// Names the operator that makes this stream, for messages and for its stored state.
  Stream name(std::string name) const {
    SinkHandle(handle_).name(std::move(name));
    return *this;
  }

  /// Sets the number of that operator's subtasks.
  Stream parallelism(std::uint32_t subtasks) const {
    SinkHandle(handle_).parallelism(subtasks);
    return *this;
  }

  /// Gives `function(record)` for each record, with that record's time.
  template <class Function>
  auto map(Function function) const {
    static_assert(std::invocable<Function&, T&&>,
                  "flow: map needs a function that takes the stream's record, by value or by const reference");
    using Out = Owned<std::invoke_result_t<Function&, T&&>>;
    static_assert(!std::is_void_v<Out>,
                  "flow: map's function must return a record. To only consume records, use "
                  "write(flow::callback(...))");
    return then<Out>(
        {.kind = "map", .make_operator = operator_factory<MapOperator<T, Out, Function>>(std::move(function))});
  }

  /// Keeps the records for which `keep` is true.
  template <class Predicate>
  Stream filter(Predicate keep) const {
    static_assert(
        requires(const T& record) { static_cast<bool>(std::invoke(keep, record)); },
        "flow: filter needs a function that takes the stream's record and gives true or false");
    return then<T>(
        {.kind = "filter", .make_operator = operator_factory<FilterOperator<T, Predicate>>(std::move(keep))});
  }

  /// `function(record)` returns a range of results, or `function(record, collector)` emits them.
  /// `Out` needs to be given only if the collector is declared `auto&`.
  template <class Out = void, class Function>
  auto flat_map(Function function) const {
    if constexpr (std::invocable<Function&, T&&>) {
      static_assert(std::ranges::range<std::invoke_result_t<Function&, T&&>>,
                    "flow: flat_map's function must return a range, such as a vector. For one result, use map");
      using Item = Owned<std::ranges::range_value_t<std::invoke_result_t<Function&, T&&>>>;
      return flat_map<Item>([function](T&& value, Collector<Item>& out) mutable {
        for (auto&& item : std::invoke(function, std::move(value))) out.emit(Item(std::forward<decltype(item)>(item)));
      });
    } else {
      using Item = CollectedBy<Function, Out>;
      static_assert(std::invocable<Function&, T&&, Collector<Item>&>,
                    "flow: flat_map needs a function of (const Record&) or (const Record&, flow::Collector<Result>&)");
      return then<Item>({.kind = "flat_map",
                         .make_operator = operator_factory<FlatMapOperator<T, Item, Function>>(std::move(function))});
    }
  }

  /// What the operator that makes this stream emits to `output`.
  template <class Side>
  Stream<Side, Time> side_output(const SideOutput<Side>& output) const {
    const std::uint32_t port = handle_.plan().side_port(handle_.producer("a side output"),
                                                        {.make_batch = make_batch<Side>, .tag = output.tag()});
    return Stream<Side, Time>(handle_.port(port, round_robin<Side>()));
  }

  /// Gives the records their times here rather than at the source, such as after parsing. Each subtask then has one
  /// watermark for all that it reads.
  TimedStream<T> assign_timestamps(const auto& strategy) const {
    const TimeAssignment time = time_assignment<T>(strategy);
    time.settings.check_after_source();
    return then<T, Timed>({.kind = "timestamps",
                           .make_operator = operator_factory<TimestampOperator<T>>(time),
                           .time_use = TimeUse::replaces,
                           .needs_finite_input = !time.settings.declared()});
  }

  /// Sends all records with the same key to the same subtask. `key_of` is a member pointer or a function.
  template <class KeyOf>
  KeyedStream<T, Time, KeyOf> key_by(KeyOf key_of) const {
    static_assert(std::invocable<const KeyOf&, const T&>, "flow: key_by needs a member or a function of the record");
    static_assert(Serializable<KeyType<KeyOf, T>>,
                  "flow: a key must be a number, text, or a tuple or struct of them. Describe a struct with "
                  "BOOST_DESCRIBE_STRUCT(Type, (), (its, members))");
    static_assert(
        std::default_initializable<KeyType<KeyOf, T>>,
        "flow: a key must own its parts and be default-constructible. Use std::tuple(a, b), not std::tie(a, b)");
    check_fully_described<KeyType<KeyOf, T>>();
    return {shuffled(Routing::partitioned, by_key<T>(key_of)), key_of};
  }

  /// Windows over all records together, in one subtask. `windows` is as for `KeyedStream::window`.
  template <class Windows>
  auto window_all(Windows windows) const {
    return key_by(NoKey()).window(std::move(windows));
  }

  /// `KeyedStream::count_window` over all records together, in one subtask.
  auto count_window_all(std::uint64_t size) const { return key_by(NoKey()).count_window(size); }
  auto count_window_all(std::uint64_t size, std::uint64_t slide) const {
    return key_by(NoKey()).count_window(size, slide);
  }

  /// Deals the records out to the next operator's subtasks in turn.
  Stream rebalance() const { return Stream(shuffled(Routing::partitioned, round_robin<T>())); }

  /// Sends every record to each of the next operator's subtasks.
  Stream broadcast() const { return Stream(shuffled(Routing::broadcast, nullptr)); }

  /// Makes this a stream of rules for `connect`: each subtask there starts with `initial`, and calls
  /// `update(rule, rules)` for every record. Its event time holds nothing back.
  template <class Rules, std::invocable<const T&, Rules&> Update>
  BroadcastRules<T, Rules, Update> broadcast(Rules initial, Update update) const {
    return {Stream<T>(handle_), std::move(initial), std::move(update)};
  }

  /// This stream with the rules of `broadcast(initial, update)`.
  template <class Rule, class Rules, class Update>
  StreamWithRules<Stream, Rule, Rules, Update> connect(BroadcastRules<Rule, Rules, Update> rules) const {
    return {*this, std::move(rules)};
  }

  /// Sends each record to subtask `choose(record, subtasks)` of the next operator.
  template <std::invocable<const T&, std::uint32_t> Choose>
  Stream partition_by(Choose choose) const {
    return Stream(shuffled(Routing::partitioned, by_choice<T>(std::move(choose))));
  }

  /// The records of all these streams. Its time is the lowest of theirs.
  template <std::convertible_to<Stream>... Others>
  Stream union_with(const Others&... others) const {
    StreamHandle united = handle_;
    ((united = united.united_with(others.handle())), ...);
    return Stream(std::move(united));
  }

  /// `sink` is `files(...)`, `print()`, `callback(...)`, `collect(...)`, `discard()` or a `Sink<T>` of your own.
  template <class Target>
  SinkHandle write(Target sink) const {
    if constexpr (std::derived_from<Target, Sink<T>>) {
      const std::shared_ptr<const Sink<T>> shared = std::make_shared<const Target>(std::move(sink));
      return SinkHandle(handle_.then(sink_node(shared), nullptr));
    } else {
      static_assert(requires { sink.template sink_for<T>(); }, "flow: write needs a sink for the stream's record type");
      return write(sink.template sink_for<T>());
    }
  }

  // Only a `KeyedStream` has these. Here they say so.
  auto window(const auto&) const {
    static_assert(false, "flow: window needs a key. Call key_by first, or use window_all");
  }
  template <class = void>
  auto process(const auto&...) const {
    static_assert(false, "flow: process needs a key. Call key_by first, or use flat_map");
  }
  auto aggregate(const auto&...) const { static_assert(false, "flow: aggregate needs a key. Call key_by first"); }
  auto reduce(const auto&) const { static_assert(false, "flow: reduce needs a key. Call key_by first"); }
  template <class Right, class RightTime>
  auto connect(const Stream<Right, RightTime>&) const {
    static_assert(false, "flow: connect needs key_by on both streams. To merge streams of one type, use union_with");
  }

  /// The stream without its type, for a library that adds operators of its own.
  const StreamHandle& handle() const { return handle_; }

  /// Adds an operator that reads this stream. `node.ports` lists those after the main one.
  template <class Out, class OutTime = Time>
  Stream<Out, OutTime> then(Node node) const {
    node.ports.insert(node.ports.begin(), {.make_batch = make_batch<Out>});
    return Stream<Out, OutTime>(handle_.then(std::move(node), round_robin<Out>()));
  }

 private:
  StreamHandle shuffled(Routing routing, const PartitionerFactory& make_partitioner) const {
    static_assert(Serializable<T>,
                  "flow: records that move between subtasks must be serializable. Describe the struct with "
                  "BOOST_DESCRIBE_STRUCT(Type, (), (its, members))");
    check_fully_described<T>();
    return handle_.routed(routing, make_partitioner);
  }

  StreamHandle handle_;
};

}  // namespace flow
