"""Runs --simulate as a user would."""

import shlex
import unittest

from programs_test import COLUMNS, ORDERS, ProgramTest, as_csv


class Simulation(ProgramTest):
    def test_a_sound_job_passes_and_writes_nothing(self):
        result = self.run_program("ticket_numbers", "out", "--simulate", 20)
        self.assertIn("Passed", result.stdout)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_counter_in_a_lambda_fails_with_a_command_that_replays_it(self):
        result = self.run_program("ticket_numbers", "my out", "--simulate=20", "--count-in-lambda", code=1)
        self.assertIn("missing", result.stdout)
        _, *arguments = shlex.split(result.stderr.splitlines()[-1])
        self.assertEqual(arguments[:4], ["my out", "--count-in-lambda", "--simulate", "1"])
        replays = [self.run_program("ticket_numbers", *arguments, code=1).stdout for _ in range(2)]
        self.assertIn("FAULT", replays[0])
        self.assertEqual(replays[0], replays[1])

    def test_real_input_is_read_and_real_output_is_left_alone(self):
        (self.folder / "orders.csv").write_text(as_csv([COLUMNS, *ORDERS]))
        self.run_program("order_totals", "orders.csv", "out")
        before = sorted(self.folder.rglob("*"))
        self.run_program("order_totals", "orders.csv", "out", "--simulate", 20)
        self.assertEqual(sorted(self.folder.rglob("*")), before)

    def test_a_seed_needs_a_simulation(self):
        self.run_program("ticket_numbers", "out", "--seed", 3, code=2)


if __name__ == "__main__":
    unittest.main()
