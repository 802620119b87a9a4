"""The likely mistakes in a job are compile errors, and the first error says what to do."""

import os
import pathlib
import subprocess
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[3]

PROGRAM = """
#include <flow/flow.hpp>
using namespace std::chrono_literals;

struct Order { std::string product; std::int64_t millis; flow::Timestamp time; };
BOOST_DESCRIBE_STRUCT(Order, (), (product, millis, time))
struct Partly { int listed; std::optional<std::string> forgotten; };
BOOST_DESCRIBE_STRUCT(Partly, (), (listed))
struct Undescribed { int number; };
struct Forgetful { int seen; void on_event(const Order&, flow::Timestamp, flow::WatermarkOutput&); };
struct Eager { flow::TriggerAction on_record(const Order&, flow::Timestamp, flow::TriggerContext&); };
struct Deaf : Eager { flow::TriggerAction on_timer(flow::Timestamp, flow::TriggerContext&); };
flow::KeyedStream<Order, flow::Timed, std::string Order::*> keyed();

void build(flow::Job& job) { %s }
"""


def errors_in(statements):
    command = [os.environ.get("CXX", "c++"), "-std=c++23", "-fsyntax-only", f"-I{ROOT}", f"-I{ROOT}/libflow/include",
               "-x", "c++", "-"]
    result = subprocess.run(command, input=PROGRAM % statements, capture_output=True, text=True,
                            env={**os.environ, "LC_ALL": "C"})
    return [line for line in result.stderr.splitlines() if "error: " in line]


class CompileErrors(unittest.TestCase):
    def assert_first_error(self, statements, sentence):
        errors = errors_in(statements)
        self.assertTrue(errors, "it compiles")
        self.assertIn(sentence, errors[0])

    def test_a_window_needs_timestamps(self):
        self.assert_first_error('job.read(flow::files<Order>(".")).key_by(&Order::product).window(flow::tumbling(1s));',
                                "an event-time window needs timestamps")

    def test_a_number_is_not_an_event_time(self):
        self.assert_first_error('job.read(flow::files<Order>("in"), flow::event_time(&Order::millis));',
                                "from_millis or from_seconds")

    def test_a_watermark_generator_must_describe_its_state(self):
        self.assert_first_error(
            'job.read(flow::files<Order>("in"), flow::event_time(&Order::time).watermarks(Forgetful{}));',
            "must say which of them change")

    def test_a_key_must_be_described(self):
        self.assert_first_error("job.read(flow::range(0, 1)).key_by([](auto) { return Undescribed{}; });",
                                "a key must be a number, text, or a tuple or struct of them")

    def test_a_keyed_record_must_be_described(self):
        self.assert_first_error("job.read(flow::range({Undescribed{}})).key_by(&Undescribed::number);",
                                "records that move between subtasks must be serializable")

    def test_a_record_from_files_must_be_described(self):
        self.assert_first_error('job.read(flow::files<Undescribed>("in"));', "BOOST_DESCRIBE_STRUCT")

    def test_a_record_for_files_must_be_described(self):
        self.assert_first_error('job.read(flow::range({Undescribed{}})).write(flow::files("out"));',
                                "BOOST_DESCRIBE_STRUCT")

    def test_each_function_that_does_not_fit_gets_a_sentence_before_any_other_error(self):
        orders = 'job.read(flow::files<Order>("in"), flow::event_time(&Order::time))'
        windows = orders + ".window_all(flow::tumbling(1s))"
        mistakes = {
            orders + ".filter(&Order::product);": "gives true or false",
            orders + ".flat_map([](const Order&) { return 1; });": "must return a range",
            orders + ".flat_map([](int, flow::Collector<int>&) {});": "flat_map needs a function of",
            orders + ".flat_map([](int) { return std::vector{1}; });": "parameters do not fit",
            orders + ".window_all(flow::sessions(30));": "needs a unit",
            windows + ".aggregate(flow::sum(&Undescribed::number));": "a member or a function of the stream's",
            windows + ".aggregate(flow::max());": "can be compared",
            windows + ".apply([](auto, auto, auto) {});": "must return the window's result",
            windows + ".process([](int, flow::Collector<int>&) {});": "a window's process needs",
            windows + ".join([](Order, Order) { return 1; });": "join needs two streams",
        }
        for statement, sentence in mistakes.items():
            with self.subTest(sentence):
                self.assert_first_error(statement, sentence)

    def test_a_member_cannot_be_lost_for_want_of_being_described(self):
        for statement in ["job.read(flow::range({Partly{}})).key_by(&Partly::listed);",
                          "keyed().key_by([](const Order&) { return Partly{}; });",
                          "keyed().process<int>(std::vector<Partly>(), [](Order, auto&, auto&) {});"]:
            with self.subTest(statement):
                self.assert_first_error(statement, "line leaves out")

    def test_state_with_a_ttl_cannot_be_put_where_it_would_never_expire(self):
        self.assert_first_error("using State = std::map<int, flow::ValueState<int>>;"
                                "keyed().process(State(), [](Order, State&, flow::Context<int>&) {});",
                                "would never expire")

    def test_each_step_that_is_left_out_gets_a_sentence_before_any_other_error(self):
        orders = 'job.read(flow::files<Order>("in"), flow::event_time(&Order::time))'
        mistakes = {
            orders + ".window(flow::tumbling(1s));": "window needs a key",
            "keyed().connect(" + orders + ");": "key_by on both streams",
            "keyed().window(flow::tumbling(60));": "needs a unit",
            "keyed().window(flow::tumbling(1s)).write(flow::print());": "say what a window computes",
            "keyed().process([](Order, int&, flow::Context<int>&) {});": "initial state first",
            "keyed().key_by([](const Order& order) { return std::tie(order.product); });": "not std::tie",
            'job.read(flow::files<Order>("in"), &Order::time);': "flow::event_time(&Record::time)",
        }
        for statement, sentence in mistakes.items():
            with self.subTest(sentence):
                self.assert_first_error(statement, sentence)

    def test_a_trigger_for_sessions_must_merge(self):
        self.assert_first_error("keyed().window(flow::sessions(1s)).trigger(flow::purging(Eager{}));",
                                "a trigger for sessions needs void merge")

    def test_a_trigger_cannot_miss_its_timers_by_a_wrong_signature(self):
        self.assert_first_error("keyed().window(flow::tumbling(1s)).trigger(Deaf{});", "on_timer must take")

    def test_a_number_is_not_a_gap(self):
        self.assert_first_error("keyed().window(flow::sessions(&Order::millis)).aggregate(flow::count());",
                                "that gives a duration")

    def test_a_join_needs_a_function_of_both_records_that_has_a_result(self):
        join = "keyed().connect(keyed()).interval_join(flow::between(0s, 1s), %s);"
        self.assert_first_error(join % "[](const Order&, int) { return 1; }", "parameters do not fit")
        self.assert_first_error(join % "[](const Order&, const Order&) {}", "must return its result")

    def test_the_functions_of_connected_streams_must_fit_their_state_and_rules(self):
        function = "const auto f = [](const Order&, long&, flow::Context<int>&) {};"
        self.assert_first_error(function + "keyed().connect(keyed()).process(0, f, f);", "for each stream")
        rules = "keyed().broadcast(0, [](const Order&, int&) {})"
        self.assert_first_error(function + f"keyed().connect({rules}).process(0L, f);", "const Rules&, State&")


if __name__ == "__main__":
    unittest.main()
