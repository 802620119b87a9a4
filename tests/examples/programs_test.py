"""Runs the built programs as a user would, each test in a folder of its own."""

import collections
import datetime
import decimal
import json
import os
import pathlib
import pty
import signal
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAMS = pathlib.Path(os.environ.get("FLOW_BIN_DIR", ROOT / "build" / "bin")).resolve()
RETAIL = ROOT.parent / "shared" / "data" / "online-retail"

COLUMNS = ("StockCode", "Quantity", "InvoiceDate", "UnitPrice")
ORDERS = [
    ("tea", 3, "2024-01-01 10:00:05", "0.10"),
    ("cup", 1, "2024-01-01 10:01:10", "4.50"),
    ("tea", -1, "2024-01-01 10:00:50", "0.20"),
]
TOTALS = [("2024-01-01 10:00:00", "tea", "0.10", 0), ("2024-01-01 10:01:00", "cup", "4.50", 0)]


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def as_json_lines(columns, rows):
    return "".join(json.dumps(dict(zip(columns, row))) + "\n" for row in rows)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, name, *arguments, code=0):
        result = subprocess.run([PROGRAMS / name, *map(str, arguments)], cwd=self.folder, capture_output=True,
                                text=True, timeout=120)
        self.assertEqual(result.returncode, code, result.stderr)
        return result

    def committed_lines(self, folder):
        files = [path for path in (self.folder / folder).rglob("[!.]*") if path.is_file()]
        return [line for path in files for line in path.read_text().splitlines()]

    def totals(self, output="out"):
        rows = [json.loads(line, parse_float=str) for line in self.committed_lines(output + "/totals")]
        return sorted((row["window_start"], row["stock_code"], row["amount"], row["revision"]) for row in rows)


class OrderTotals(ProgramTest):
    def order_totals(self, orders, *flags, code=0):
        (self.folder / "orders.csv").write_text(as_csv([COLUMNS, *orders]))
        return self.run_program("order_totals", "orders.csv", "out", *flags, code=code)

    def test_orders_in_csv_are_summed_exactly_for_each_product_and_minute(self):
        result = self.order_totals(ORDERS)
        self.assertEqual(self.totals(), TOTALS)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, r"finished in .*\n +read +3\n +written +2 +to out/totals\n +late +0\n")
        self.assertNotIn("\033", result.stderr)
        self.assertFalse((self.folder / ".flow").exists())

    def test_a_folder_of_json_lines_gives_the_same_totals(self):
        (self.folder / "orders").mkdir()
        for number, order in enumerate(ORDERS):
            (self.folder / "orders" / f"{number}.jsonl").write_text(as_json_lines(COLUMNS, [order]))
        self.run_program("order_totals", "orders", "out")
        self.assertEqual(self.totals(), TOTALS)

    def test_an_order_a_little_late_revises_its_total(self):
        self.order_totals([*ORDERS, ("cup", 1, "2024-01-01 10:06:29", "1.00"), ("tea", 1, "2024-01-01 10:00:00", "2")])
        self.assertEqual(self.totals()[:2], [TOTALS[0], ("2024-01-01 10:00:00", "tea", "2.10", 1)])
        self.assertEqual(self.committed_lines("out/late"), [])

    def test_an_order_too_late_is_kept_and_reported_unless_the_input_is_one_batch(self):
        orders = [*ORDERS, ("cup", 1, "2024-01-01 10:06:30", "1.00"), ("tea", 7, "2024-01-01 10:00:00", "2")]
        result = self.order_totals(orders)
        self.assertEqual(self.totals()[:2], TOTALS)
        self.assertEqual([json.loads(line)["quantity"] for line in self.committed_lines("out/late")], [7])
        self.assertRegex(result.stderr, r"late +1 +to out/late")
        self.assertIn("--batch", result.stderr)

        self.order_totals(orders, "--batch", "--overwrite")
        self.assertEqual(self.totals()[0], ("2024-01-01 10:00:00", "tea", "14.10", 0))
        self.assertEqual(self.committed_lines("out/late"), [])

    def test_the_time_zone_applies_to_the_output(self):
        self.order_totals([("tea", 1, "2024-01-01T10:00:05Z", "0.10")], "--time-zone", "Asia/Kolkata")
        self.assertEqual(self.totals(), [("2024-01-01 15:30:00", "tea", "0.10", 0)])

    def test_a_bad_row_stops_the_job_and_the_same_command_works_once_it_is_mended(self):
        result = self.order_totals([*ORDERS, ("tea", "12 pcs", "2024-01-01 10:02:00", "1")], code=1)
        self.assertIn('orders.csv:5: column "Quantity": "12 pcs" is not an integer', result.stderr)
        self.assertEqual(list((self.folder / "out").glob("*/*")), [])
        self.order_totals(ORDERS)
        self.assertEqual(self.totals(), TOTALS)

    def test_a_rejected_row_is_kept_raw_in_a_private_folder(self):
        bad = ("tea", "12 pcs", "2024-01-01 10:02:00", "1")
        result = self.order_totals([*ORDERS, bad], "--on-bad-record=reject", "--state-dir", "state")
        self.assertEqual(self.totals(), TOTALS)
        self.assertRegex(result.stderr, r"rejected +1 +to state/order_totals-")
        self.assertIn(",".join(bad), self.committed_lines("state"))
        self.assertEqual(next((self.folder / "state").iterdir()).stat().st_mode & 0o077, 0)

    def test_a_second_run_is_refused_unless_told_to_overwrite_or_append(self):
        self.order_totals(ORDERS)
        self.assertIn("--overwrite", self.order_totals(ORDERS, code=1).stderr)
        self.assertEqual(self.totals(), TOTALS)
        self.order_totals(ORDERS, "--append")
        self.assertEqual(self.totals(), sorted(TOTALS * 2))
        self.order_totals(ORDERS, "--overwrite")
        self.assertEqual(self.totals(), TOTALS)

    def test_a_missing_input_is_named(self):
        self.assertIn("absent.csv", self.run_program("order_totals", "absent.csv", "out", code=1).stderr)

    def test_an_empty_argument_is_refused(self):
        self.assertIn("INPUT: must not be empty", self.run_program("order_totals", "", "out", code=2).stderr)

    def test_an_output_within_the_input_is_refused_however_it_is_spelled(self):
        result = self.run_program("order_totals", ".", self.folder.resolve() / "out", code=1)
        self.assertIn("lies within the input", result.stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_help_lists_the_arguments_and_the_engine_flags(self):
        text = self.run_program("order_totals", "--help").stdout
        for word in ("Sums quantity", "INPUT", "OUTPUT_DIR", "--parallelism", "--time-zone", "--on-bad-record"):
            self.assertIn(word, text)

    def test_a_wrong_command_line_names_the_mistake_and_runs_nothing(self):
        self.assertIn("OUTPUT_DIR", self.run_program("order_totals", "orders.csv", code=2).stderr)
        for flags in (["--no-such-flag"], ["--parallelism", "0"], ["--parallelism", "-1"], ["--parallelism", "many"],
                      ["--time-zone", "Mars/Olympus"], ["--on-bad-record", "drop"], ["--append", "--overwrite"]):
            with self.subTest(flags):
                self.assertIn(flags[0], self.order_totals(ORDERS, *flags, code=2).stderr)
                self.assertFalse((self.folder / "out").exists())


class SqlOrderReport(ProgramTest):
    def test_sales_are_summed_in_sql_by_a_function_of_the_program(self):
        (self.folder / "orders.csv").write_text(as_csv([
            ("product", "cents", "placed"), ("tea-green", 250, "2024-01-01 10:00:00"),
            ("tea-black", 105, "2024-01-01 10:59:59"), ("cup", 400, "2024-01-01 11:00:00")]))
        self.assertEqual(sorted(self.run_program("sql_order_report", "orders.csv").stdout.splitlines()),
                         ["2024-01-01 10:00:00: 3.55 euros for tea", "2024-01-01 11:00:00: 4.00 euros for cup"])


class ActorTopology(ProgramTest):
    def test_the_ledger_gets_the_takings_of_each_minute_and_then_hears_of_the_end(self):
        *takings, last = self.run_program("actor_topology").stdout.splitlines()
        self.assertEqual(sorted(takings), ["2026-01-01 09:00:00 cake 800", "2026-01-01 09:00:00 tea 1000",
                                           "2026-01-01 09:01:00 cake 1600", "2026-01-01 09:01:00 tea 500"])
        self.assertEqual(last, "the books are closed")


def morning_plus(seconds):
    return str(datetime.datetime(2026, 1, 1, 9) + datetime.timedelta(seconds=seconds))


def bursts(events, gap):
    """Each key with each run of its times in which none is more than the gap after the one before."""
    runs = []
    for key, time in sorted(events):
        if not runs or runs[-1][0] != key or time - runs[-1][1][-1] > gap:
            runs.append((key, []))
        runs[-1][1].append(time)
    return runs


class GeneratedExamples(ProgramTest):
    def assert_prints(self, name, columns, rows):
        self.assertGreater(len(rows), 3)
        for flags in ([], ["-p", 1], ["-p", 5]):
            with self.subTest(flags):
                result = self.run_program(name, *flags)
                printed = [json.loads(line) for line in result.stdout.splitlines()]
                self.assertCountEqual(printed, [dict(zip(columns, row)) for row in rows])
                self.assertRegex(result.stderr, r"late +0\n")

    def test_clicks_at_most_ten_minutes_apart_are_one_visit(self):
        visitors = ["ada", "bo", "cy", "dee", "eli"]
        clicks = [(visitors[(n // 9 + n * n % 3) % 5], 60 * n - 40 * (n % 4)) for n in range(120)]
        visits = [(visitor, morning_plus(times[0]), morning_plus(times[-1]), len(times))
                  for visitor, times in bursts(clicks, 600)]
        self.assert_prints("click_sessions", ("visitor", "first_click", "last_click", "clicks"), visits)

    def test_only_orders_paid_within_a_quarter_of_an_hour_get_a_receipt(self):
        payments = [(n, *(("tea", 250) if n % 3 else ("cake", 400)), n * 7 % 23) for n in range(30)]
        self.assert_prints("orders_and_payments", ("order_id", "product", "cents", "minutes_to_pay"),
                           [payment for payment in payments if payment[-1] <= 15])

    def test_each_silence_of_five_minutes_raises_one_alarm(self):
        sensors = ["attic", "boiler", "cellar"]
        readings = [(sensors[(n + (n % 3 == n // 45 % 4)) % 3], 20 * n) for n in range(360)]
        alarms = [(sensor, morning_plus(times[-1])) for sensor, times in bursts(readings, 300)
                  if times[-1] + 300 < readings[-1][1]]
        self.assert_prints("inactivity_alarm", ("sensor", "silent_since"), alarms)


@unittest.skipUnless(RETAIL.is_dir(), "the data sets are absent")
class ReferenceAnswers(ProgramTest):
    def test_the_retail_orders_give_the_same_totals_at_any_parallelism(self):
        for parallelism in (1, 2, 7):
            with self.subTest(parallelism):
                self.run_program("order_totals", RETAIL, "out", "-p", parallelism, "--overwrite")
                totals = self.totals()
                self.assertEqual(len(totals), 30147)
                self.assertEqual(sum(decimal.Decimal(row[2]) for row in totals), decimal.Decimal("530356.91"))
                self.assertEqual(self.committed_lines("out/late"), [])


class EndlessRun(ProgramTest):
    def start_on_terminal(self):
        terminal, its_end = pty.openpty()
        self.terminal = self.enterContext(open(terminal, "rb", buffering=0))
        command = [PROGRAMS / "flow-bench", "tumbling", "--events", str(10**15), "--rate", str(10**9)]
        process = self.enterContext(subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=its_end))
        self.addCleanup(process.kill)
        os.close(its_end)
        return process

    def read_until(self, end):
        """Raises an OSError if the program exits first."""
        text = b""
        while not text.endswith(end):
            text += self.terminal.read(1) or self.fail(f"the output ended: {text}")
        return text.decode()

    def test_a_terminal_gets_a_progress_line_that_replaces_itself(self):
        self.start_on_terminal()
        for _ in range(2):
            self.assertRegex(self.read_until(b"\033[?7h"),
                             r"^\r\033\[K\033\[\?7l\d+ s: [\d,]+ read, [\d,]+ written, 0 late ")

    def test_a_signal_stops_the_job_with_a_summary_and_the_exit_code_of_a_shell(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(number):
                process = self.start_on_terminal()
                self.read_until(b"records/s)")
                process.send_signal(number)
                self.assertIn("\r\033[Kflow-bench was stopped after", self.read_until(b"rejected"))
                self.assertEqual(process.wait(timeout=60), 128 + number)
                self.assertEqual(process.stdout.read(), b"")


GAMMA = 0x9E3779B97F4A7C15
Order = collections.namedtuple("Order", "order_id user_id product_id amount order_time")


def mix(bits):
    bits %= 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def checksum(rows):
    total = 0
    for row in rows:
        row_hash = 0
        for field in row:
            row_hash = mix(row_hash + field + GAMMA)
        total += row_hash
    return f"{total % 2**64:016x}"


def amounts_by_window(orders, size, slide):
    windows = collections.defaultdict(list)
    for order in orders:
        for start in range(order.order_time // slide * slide, order.order_time - size, -slide):
            windows[order.product_id, start].append(order.amount)
    return windows.items()


def time_text(millis):
    time = datetime.datetime(1970, 1, 1) + datetime.timedelta(milliseconds=millis)
    return time.isoformat(" ", "milliseconds")


class Benchmark(ProgramTest):
    EVENTS, KEYS, SEED, RATE = 9001, 37, 5, 7

    def orders(self):
        for index in range(self.EVENTS):
            a, b = (mix(self.SEED + (2 * index + draw) * GAMMA) for draw in (1, 2))
            yield Order(index, (a >> 32) * self.KEYS >> 32, (a & 0xFFFFFFFF) * self.KEYS >> 32,
                        1 + ((b >> 32) * 100000 >> 32), 1767225600000 + index * 1000 // self.RATE + (b & 511))

    def assert_gives(self, rows, *arguments):
        sizes = ["--events", self.EVENTS, "--keys", self.KEYS, "--seed", self.SEED, "--rate", self.RATE]
        expected = (self.EVENTS, len(rows), checksum(rows))
        for flags in ([], ["-p", 1], ["-p", 5]):
            with self.subTest(arguments=arguments, flags=flags):
                result = json.loads(self.run_program("flow-bench", *arguments, *sizes, *flags).stdout)
                self.assertEqual((result["events"], result["rows"], result["checksum"]), expected)

    def test_tumbling_has_the_checksum_of_its_definition(self):
        kept = [order._replace(amount=order.amount * 6 // 5) for order in self.orders() if order.amount % 3 == 0]
        windows = amounts_by_window(kept, 60000, 60000)
        self.assert_gives([(*place, len(amounts), sum(amounts)) for place, amounts in windows], "tumbling")

    def test_sliding_has_the_checksum_of_its_definition(self):
        windows = amounts_by_window(self.orders(), 600000, 10000)
        self.assert_gives([(*place, len(amounts), sum(amounts), max(amounts)) for place, amounts in windows], "sliding")

    def test_the_file_workloads_have_the_checksum_of_their_definition(self):
        rows = [(*place, sum(amounts)) for place, amounts in amounts_by_window(self.orders(), 60000, 60000)]
        lines = [(*order[:-1], time_text(order.order_time), f"sku-{mix(order.product_id + GAMMA):016x}")
                 for order in self.orders()]
        for workload, encode in (("csv", as_csv), ("json", lambda part: as_json_lines((*Order._fields, "sku"), part))):
            (self.folder / workload).mkdir()
            for part in range(4):
                (self.folder / workload / f"orders-{part}.{workload}").write_text(encode(lines[part::4]))
            self.assert_gives(rows, workload, "--input", workload, "--output", "out")
            self.assertEqual(len(self.committed_lines("out")), len(rows))

    def test_an_unknown_workload_is_refused_with_the_known_ones(self):
        self.assertIn("tumbling", self.run_program("flow-bench", "juggling", code=1).stderr)


if __name__ == "__main__":
    unittest.main()
