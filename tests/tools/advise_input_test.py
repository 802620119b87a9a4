"""How `flow advise` finds and reads the times in an input."""

import gzip
import json
import resource
import unittest

from advising import START, AdviseTest

TIMES = [START + offset for offset in (0, 5_000, 2_000, 9_000)]


class Reading(AdviseTest):
    def check(self, path, *flags, **options):
        advice = self.advice(path, *flags, **options)
        self.assertEqual((advice["records"], advice["max_ms"]), (4, 3_000))
        return advice

    def test_it_reads_an_archive_and_a_pipe_and_leaves_nothing_behind(self):
        text = (self.folder / self.write_times(TIMES)).read_text()
        (self.folder / "in.gz").write_bytes(gzip.compress(text.encode()))
        self.check("in.gz")
        self.check("-", input=text)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["in.csv", "in.gz"])

    def test_a_pipe_loses_nothing_to_the_first_look(self):
        text = "".join(f'{{"ts":{START + number}}}\n' for number in range(100_000))
        advice = self.advice("-", input=text)
        self.assertEqual((advice["records"], advice["max_ms"]), (100_000, 0))

    def test_a_dot_may_part_two_keys_or_be_in_one(self):
        for shape in (lambda time: {"a.b.c": time}, lambda time: {"a": {"b": {"c": time}}, "c": 1},
                      lambda time: {"a": {"b.c": time}}, lambda time: {"a.b": {"c": time}, "a": {"b": 1}}):
            self.check(self.write("in.json", (json.dumps(shape(time)) for time in TIMES)), column="a.b.c")

    def test_a_spreadsheet_needs_no_option_and_the_code_has_its_spelling(self):
        self.write("in.csv", ["\ufeffOrders", "", "Price;Order Time", *(f"1,5;{time}\r" for time in TIMES)])
        for column in ("order_time", "2"):
            self.assertIn("`Order Time` BIGINT", self.check("in.csv", column=column)["recommendation"]["sql"])

    def test_a_column_without_a_header_goes_by_its_position(self):
        self.check(self.write("in.csv", (f"7,{time},x" for time in TIMES)), column="2")
        for column in ("ts", "7"):
            self.assertIn("give the column's position", self.error("in.csv", column=column))
        self.check(self.write("in.csv", ["id,time1", *(f"7,{time}" for time in TIMES)]), column="2")

    def test_a_wrong_name_lists_the_columns(self):
        self.write("in.csv", ["Report", "id;placed;note", "1;2;3", "4;5;6"])
        self.assertIn('no column "ts"\n  Its first row has "id", "placed", "note".', self.error("in.csv"))
        self.write("in.json", ['{"id":1}', '{"meta":{"at":2}}'])
        self.assertIn('have "id", "meta.at".', self.error("in.json"))

    def test_the_unit_of_a_number_is_told_by_its_size(self):
        for power, unit in enumerate(("seconds", "milliseconds", "microseconds", "nanoseconds")):
            advice = self.check(self.write_times(time // 1_000 * 1_000**power for time in TIMES))
            self.assertIn(f"were read as {unit} since 1970", advice["notes"][0])

    def test_an_ambiguous_time_is_named_with_the_flag_that_settles_it(self):
        self.assertIn("ambiguous", self.advice(self.write_times([0, 5, 2, 9]))["notes"][0])
        self.assertEqual(self.check("in.csv", "--time-format", "epoch_seconds")["notes"], [])
        self.assertIn("the times mix units", self.error(self.write_times([START, START // 1_000])))
        for time in ("03/04/2024", "20240131", "45321.5"):
            self.assertIn("--time-format", self.error(self.write_times([time] * 3)))

    def test_a_bad_row_stops_it_or_is_counted(self):
        self.write_times([*TIMES[:2], "soon", "", *TIMES[2:]])
        self.assertRegex(self.error("in.csv"), r'in.csv:4: column "ts": "soon" .*\n.*--on-bad-record=reject')
        self.assertEqual(self.check("in.csv", "--on-bad-record=reject")["rejected"], 2)
        self.assertIn('in.json:2: column "ts": is missing\n', self.error(self.write("in.json", ['{"ts":1}', "{}"])))

    def test_of_several_bad_files_the_first_is_named(self):
        self.write_times([*range(200_000), "soon"], "in/a.csv")
        self.write_times(["later"], "in/b.csv")
        self.assertIn("a.csv:200002", self.error("in"))

    def test_control_characters_do_not_reach_the_terminal(self):
        name = "t\x1b[2J\u009b\u202es"
        path = self.write("in\x1b[2J.json", [*(json.dumps({name: time}) for time in TIMES), json.dumps({name: "\x1b"})])
        for printed in (self.text(path, "--on-bad-record=reject", column=name), self.error(path, column=name),
                        self.error(path), self.text(path, "--on-bad-record=reject", "--format=json", column=name)):
            self.assertIn("[2J", printed)
            self.assertTrue(printed.replace("\n", "").isprintable(), repr(printed))

    def test_many_fields_under_a_long_key_do_not_fill_the_memory(self):
        wide = {"k" * 1_000_000: {str(number): 0 for number in range(200_000)}}
        self.write("in.json", (json.dumps({**wide, "ts": time}) for time in TIMES))
        self.check("in.json", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)))

    def test_a_wrong_flag_is_refused(self):
        for flags in (["--window", "0s"], ["--window", "5"], ["--format", "xml"], ["--delays", "1s,x"]):
            self.assertIn(flags[0], self.error("in.csv", *flags, code=2))


if __name__ == "__main__":
    unittest.main()
