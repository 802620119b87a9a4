"""What `flow advise` measures and recommends, on generated times."""

import json
import math
import os
import random
import shlex
import subprocess
import unittest
from datetime import UTC, datetime

from advising import FLOW, ROOT, START, AdviseTest, lags_of, late_by_delay


def jittered(count, jitter, seed=1, step=100):
    dice = random.Random(seed)
    return [START + step * number - dice.randrange(jitter + 1) for number in range(count)]


def with_stragglers(times, lag, every=500):
    return [time - lag if number % every == every - 1 else time for number, time in enumerate(times)]


class Figures(AdviseTest):
    def test_lags_and_late_counts_are_those_of_the_definition(self):
        for seed, (jitter, window) in enumerate([(3, 2), (700, 1_000), (45_000, 7_000), (4_000_000, 60_000)]):
            times = jittered(3_000, jitter, seed, step=jitter // 50 + 1)
            lags = lags_of(times)
            advice = self.advice(self.write_times(times), "--delays", "7ms,44s")
            for key, share in (("p50_ms", 50), ("p95_ms", 95), ("p99_ms", 99), ("max_ms", 100)):
                exact = sorted(lags)[math.ceil(share * len(lags) / 100) - 1]
                self.assertTrue(exact <= advice[key] <= exact * 1.001, (key, exact, advice[key]))
            self.assertEqual(sum(row["records"] for row in advice["delays"]), len(times))
            self.assertLessEqual({0, 7, 44_000}, set(late_by_delay(advice)))
            for delay, late in late_by_delay(advice).items():
                self.assertEqual(late, sum(lag > delay for lag in lags))
            for delay, late in late_by_delay(self.advice("in.csv", "--window", f"{window}ms")).items():
                self.assertEqual(late, sum(time // window * window + window <= time + lag - delay
                                           for time, lag in zip(times, lags)))

    def test_each_file_has_its_own_highest_time(self):
        self.write_times([START + 100_000, START + 110_000], "in/a.csv")
        self.write_times([START + 1_000, START + 11_000, START + 9_000], "in/b.csv")
        advice = self.advice("in")
        self.assertEqual((advice["records"], advice["splits"], advice["max_ms"]), (5, 2, 2_000))
        self.assertIn("A job may find fewer", " ".join(self.text("in").split()))

    def test_a_large_file_is_cut_as_a_job_cuts_it(self):
        rows = (f"{START + (50_000 if number == 0 else number)},{'x' * 100_000}" for number in range(700))
        advice = self.advice(self.write("in.csv", ["ts,text", *rows]))
        self.assertEqual((advice["records"], advice["splits"]), (700, 2))
        self.assertAlmostEqual(advice["out_of_order"], 350, delta=2)

    def test_windows_of_days_follow_the_time_zone(self):
        self.write_times(["2024-03-01T23:10:00Z", "2024-03-01T22:50:00Z"])
        for flags, late in (([], 0), (["--time-zone", "Europe/Paris"], 1)):
            self.assertEqual(late_by_delay(self.advice("in.csv", "--window", "1d", *flags))[0], late)

    def test_the_text_says_what_late_means(self):
        self.write_times(jittered(100, 500))
        self.assertIn("behind the watermark", self.text("in.csv"))
        self.assertIn("tumbling window of 1min has closed", self.text("in.csv", "--window", "1m"))

    def test_memory_does_not_grow_with_the_input(self):
        block = "".join(f"{time}\n" for time in jittered(100_000, 5_000)).encode() * 10

        def peak_mib(blocks):
            command = [FLOW, "advise", "-", "--time-column", "ts", "--window", "1s", "--format", "json"]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
                process.stdin.write(b"ts\n")
                for _ in range(blocks):
                    process.stdin.write(block)
                with open(f"/proc/{process.pid}/status") as status:
                    peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
                self.assertEqual(json.loads(process.communicate()[0])["records"], blocks * 1_000_000)
            return peak / 1024

        # Both are more than the 64 MiB that a pipe's reader keeps.
        usual, tenfold = peak_mib(5), peak_mib(50)
        self.assertLess(tenfold, 100)
        self.assertLess(tenfold, usual + 4)


class Recommendations(AdviseTest):
    def settings(self, times, *flags):
        settings = self.advice(self.write_times(times), *flags)["recommendation"]
        return settings["delay_ms"], settings["allowed_lateness_ms"], settings["max_jump_ms"], settings["late"]

    def test_sorted_input_needs_no_delay_whatever_its_gaps(self):
        days = [START + day * 86_400_000 + second * 1_000 for day in range(50) for second in range(day % 5)]
        for times in (jittered(100, 0), days, [START]):
            self.assertEqual(self.settings(times), (0, 0, None, 0))
            self.assertIn("&Event::ts).in_order()", self.text("in.csv"))

    def test_even_disorder_is_covered_whole_even_if_one_window_hides_it(self):
        self.assertEqual(self.settings(jittered(5_000, 4_000), "--window", "1d"), (5_000, 0, None, 0))

    def test_far_stragglers_get_an_allowed_lateness(self):
        for every in (40, 500):
            times = with_stragglers(jittered(20_000, 2_000), 480_000, every)
            self.assertEqual(self.settings(times), (2_000, 600_000, None, 0))
            self.assertIn(".allowed_lateness(10min)", self.text("in.csv"))

    def test_no_window_waits_for_a_time_of_zero(self):
        times = jittered(5_000, 2_000)
        times[77] = 0
        self.assertEqual(self.settings(times), (2_000, 0, None, 1))

    def test_input_in_another_order_needs_a_batch(self):
        for step in (10, 5_000, 86_400_000):
            times = [START - step * number for number in range(3_000)]
            for order in (times, random.Random(1).sample(times, len(times)), times[::-2] + times[-2::-2]):
                advice = self.advice(self.write_times(order))
                self.assertTrue(advice["recommendation"]["batch"])
                self.assertIn("--batch", advice["recommendation"]["reason"])
                self.assertNotIn("wild", " ".join(advice["notes"]))

    def test_a_wild_time_is_named_and_does_not_decide_the_delay(self):
        for place in (0, 1_000, 4_995):
            times = jittered(5_000, 2_000)
            times[place] = START + 86_400_000
            self.assertEqual(self.settings(times), (2_000, 0, 3_600_000, 0))
            text = " ".join(self.text("in.csv").split())
            self.assertIn(f"distorts these figures: 2023-11-15 22:14:00 at in.csv:{place + 2} ", text)
            self.assertIn(".out_of_order(2s).max_jump(1h)", text)

    def test_a_time_ahead_of_the_clock_moves_no_watermark(self):
        advice = self.advice(self.write_times([START, "2100-01-01", START + 5, START + 2]))
        self.assertEqual((advice["records"], advice["max_ms"]), (4, 3))
        self.assertIn("1 time in the future, first 2100-01-01 00:00:00 at in.csv:3", " ".join(advice["notes"]))

    def test_times_that_are_all_ahead_of_the_clock_are_still_measured(self):
        advice = self.advice(self.write_times(["2100-01-01 00:00:09", "2100-01-01 00:00:02"]))
        self.assertEqual(advice["max_ms"], 7_000)
        self.assertIn("--time-zone", advice["notes"][0])

    def test_an_empty_input_gets_no_advice(self):
        (self.folder / "folder").mkdir()
        for path in ("folder", self.write("empty.json", []), self.write_times([]), "-"):
            advice = self.advice(path, input="")
            self.assertEqual((advice["records"], advice["max_ms"], advice["recommendation"]), (0, 0, None))
        self.assertIn("no records", self.text("in.csv"))


class Code(AdviseTest):
    def test_the_sql_leaves_late_just_what_was_counted(self):
        # Whole seconds put many records right at the edge of the delay.
        times = with_stragglers([time // 1_000 * 1_000 - 1 for time in jittered(5_000, 2_000)], 200_000)
        advice = self.advice(self.write_times(times), "--window", "1s")
        late = late_by_delay(advice)[advice["recommendation"]["delay_ms"]]
        self.assertEqual(late, 10)
        self.assertEqual(sum(self.count_in_sql(advice, "in.csv", 1).values()), len(times) - late)

    def test_the_sql_for_a_batch_counts_all(self):
        advice = self.advice(self.write_times(jittered(2_000, 0)[::-1]))
        self.assertEqual(sum(self.count_in_sql(advice, "in.csv", 1, "--batch").values()), 2_000)

    def test_the_sql_reads_each_spelling_of_a_time(self):
        seconds = START // 1_000
        for times, flags in (
                ([seconds + 300, seconds + 1], []), ([seconds + 300.5, seconds + 1.25], []),
                ([(seconds + 300) * 10**6, (seconds + 1) * 10**6], []),
                ([(seconds + 300) * 10**9, (seconds + 1) * 10**9], []),
                (["2023-11-14T23:19:00+0100", "2023-11-14T22:14:01.123456Z"], []),
                (["14/11/2023 22:19", "14/11/2023 22:14"], ["--time-format", "%d/%m/%Y %H:%M"]),
                (["20231114T221900", "20231114T221401"], ["--time-format", "%Y%m%dT%H%M%S"]),
                (["14/Nov/2023:23:19:00 +0100", "14/Nov/2023:23:14:01 +0100"], ["--time-format", "%d/%b/%Y:%T %z"])):
            with self.subTest(times):
                advice = self.advice(self.write_times(times[::-1]), *flags)
                self.assertEqual(self.count_in_sql(advice, "in.csv", 60),
                                 {"2023-11-14 22:14:00": 1, "2023-11-14 22:19:00": 1})

    def test_names_stay_text_in_both_languages(self):
        program = '#include "libflow/api/event_time.hpp"\nusing namespace std::chrono_literals;\n'
        for number, (path, members) in enumerate((
                (['a`b"); \\ --'], "flow::Timestamp time;"), (["event_time"], "flow::Timestamp event_time;"),
                (["new", "at.Time"], "Part new_;"), (["@é", "at.Time"], "Part part;"))):
            rows = with_stragglers(jittered(200, 200_000, step=10_000), 80_000_000, 100)
            for key in reversed(path):
                rows = [{key: row} for row in rows]
            advice = self.advice(self.write("in.json", map(json.dumps, rows)), column=".".join(path))
            self.assertEqual(sum(self.count_in_sql(advice, "in.json", 60).values()), 198)
            statement, lateness = advice["recommendation"]["cpp"].split("// After each .window(...): ")
            program += f"""namespace case{number} {{
                struct Part {{ flow::Timestamp at_time; }};
                struct Event {{ {members} }};
                struct Source {{ Source column(const char*, const char*); }} source;
                struct Job {{ int read(Source, flow::TimeStrategy auto strategy) {{
                  return sizeof(strategy.template assignment_for<Event>()); }} }} job;
                struct Windows {{ int allowed_lateness(flow::Duration); }} windows;
                int run() {{ {statement} return events + windows{lateness}; }} }}\n"""
        subprocess.run([os.environ.get("CXX", "c++"), "-std=c++23", "-fsyntax-only", "-I", ROOT, "-xc++", "-"],
                       input=program, text=True, check=True)

    def test_the_manual_shows_what_the_command_prints(self):
        section = (ROOT / "docs" / "event-time.md").read_text().split("## Choosing a delay")[1]
        command, _, shown = section.split("```")[1:4]
        times = with_stragglers(jittered(20_000, 8_000, step=400), 200_000)
        self.write("orders.csv", ["placed", *(datetime.fromtimestamp(time // 1_000, UTC) for time in times)])
        self.assertEqual(self.flow(*shlex.split(command)[2:]).stdout.strip(), shown.strip())


if __name__ == "__main__":
    unittest.main()
