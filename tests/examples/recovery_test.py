"""Kills, stops and resumes a real process."""

import datetime
import pathlib
import random
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest

from programs_test import PROGRAMS

ROWS = 400_000
DEADLINE_SECONDS = 60


def write_orders(folder):
    """One split, in which some orders revise a total and some are too late."""
    generator = random.Random(1)
    start = datetime.datetime(2024, 1, 1)
    lines = ["StockCode,Quantity,InvoiceDate,UnitPrice\n"]
    for row in range(ROWS):
        behind = generator.choices((0, 20, 200, 1000), (90, 6, 3, 1))[0]
        moment = start + datetime.timedelta(seconds=row // 5 - behind)
        lines.append(f"p{generator.randrange(20)},{generator.randint(1, 9)},{moment},0.{generator.randint(10, 99)}\n")
    (folder / "orders.csv").write_text("".join(lines))


def committed(output):
    """The lines of each of the two outputs, sorted."""
    return {name: sorted(line for path in (output / name).glob("[!.]*") for line in path.read_text().splitlines())
            for name in ("totals", "late")}


class Recovery(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.undisturbed = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        write_orders(cls.undisturbed)
        subprocess.run([PROGRAMS / "order_totals", "orders.csv", "out"], cwd=cls.undisturbed, check=True,
                       capture_output=True, timeout=DEADLINE_SECONDS)
        cls.expected = committed(cls.undisturbed / "out")

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.orders = pathlib.Path(shutil.copy(self.undisturbed / "orders.csv", self.folder))
        self.program = PROGRAMS / "order_totals"

    def start(self, *flags):
        process = subprocess.Popen([self.program, "orders.csv", "out", "--checkpoint-interval", "10ms", *flags],
                                   cwd=self.folder, stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def run_to_end(self, *flags, code=0):
        process = self.start(*flags)
        errors = process.communicate(timeout=DEADLINE_SECONDS)[1]
        self.assertEqual(process.returncode, code, errors)
        return errors

    def checkpoints(self):
        """The complete ones, oldest first."""
        found = [path.parent for path in self.folder.glob(".flow/*/checkpoints/chk-*/_metadata")]
        return sorted(found, key=lambda path: int(path.name.removeprefix("chk-")))

    def has_output(self):
        return any(self.folder.glob("out/totals/part-*"))

    def freeze_after_a_checkpoint(self, process, earlier=()):
        """Runs the process a millisecond at a time, so that it reads little. Returns false if it ends first."""
        deadline = time.monotonic() + DEADLINE_SECONDS
        while process.poll() is None:
            self.assertLess(time.monotonic(), deadline, "no checkpoint was taken")
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.005)
            if set(self.checkpoints()) - set(earlier) and self.has_output():
                return True
            process.send_signal(signal.SIGCONT)
            time.sleep(0.001)
        return False

    def start_and_freeze(self):
        """On a busy machine the job can slip through to its end. The folder is then put back, for another try."""
        before = shutil.copytree(self.folder, self.enterContext(tempfile.TemporaryDirectory()), dirs_exist_ok=True)
        for _ in range(10):
            if self.freeze_after_a_checkpoint(process := self.start()):
                return process
            self.assertEqual(process.returncode, 0, process.stderr.read())
            for name in ("out", ".flow"):
                shutil.rmtree(self.folder / name, ignore_errors=True)
            shutil.copytree(before, self.folder, dirs_exist_ok=True)
        self.fail("the job always ended before a checkpoint")

    def kill_after_a_checkpoint(self):
        process = self.start_and_freeze()
        process.kill()
        process.wait()

    def stop(self, signal_number):
        process = self.start_and_freeze()
        process.send_signal(signal_number)
        process.send_signal(signal.SIGCONT)
        errors = process.communicate(timeout=DEADLINE_SECONDS)[1]
        self.assertEqual(process.returncode, 128 + signal_number, errors)
        return re.search(r"\S+/savepoint-[\w-]+", errors).group()

    def assert_output_is_undisturbed(self):
        output = committed(self.folder / "out")
        for name, lines in self.expected.items():
            self.assertGreater(len(lines), 1000)
            self.assertEqual(len(output[name]), len(lines), name)
            self.assertTrue(output[name] == lines, name)
        self.assertEqual(list(self.folder.glob("out/*/.part-*")), [])
        self.assertEqual(self.checkpoints(), [])

    def test_fifty_kills_at_changing_parallelism_leave_the_output_of_an_undisturbed_run(self):
        generator = random.Random(2)
        kills = advances = 0
        while kills < 50 or advances < 25 or not self.checkpoints():
            earlier = self.checkpoints()
            process = self.start("-p", str(generator.randint(1, 4)))
            if earlier:
                self.assertIn(f"resuming from {earlier[-1].relative_to(self.folder)},", process.stderr.readline())
            # The other kills land while it restores, or soon after.
            if generator.random() < 0.7:
                advances += self.freeze_after_a_checkpoint(process, earlier)
                process.send_signal(signal.SIGCONT)
            time.sleep(generator.uniform(0, 0.008))
            process.kill()
            self.assertIn(process.wait(), (0, -signal.SIGKILL), process.stderr.read())
            kills += process.returncode != 0
            if self.has_output() and not self.checkpoints():
                # It has finished, so the remaining kills need another run.
                self.assert_output_is_undisturbed()
                shutil.rmtree(self.folder / "out")
                shutil.rmtree(self.folder / ".flow", ignore_errors=True)

        errors = self.run_to_end("-p", "3")
        self.assertIn("resuming from", errors)
        self.assertRegex(errors, f"read +{ROWS:,}")
        self.assert_output_is_undisturbed()

    def test_the_same_command_goes_on_from_the_savepoint_of_a_signal(self):
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(signal_number.name):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                self.stop(signal_number)
                self.assertEqual(list(self.folder.glob("out/*/.part-*")), [])
                self.assertIn("resuming from", self.run_to_end("-p", "3"))
                self.assert_output_is_undisturbed()

    def test_the_savepoint_of_a_signal_can_be_moved_and_started_from(self):
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(signal_number.name):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                (self.folder / self.stop(signal_number)).rename(self.folder / signal_number.name)
                shutil.rmtree(self.folder / ".flow")
                errors = self.run_to_end("-s", signal_number.name, "-p", "1")
                self.assertIn(f"resuming from {signal_number.name}", errors)
                self.assert_output_is_undisturbed()

    def test_a_bad_row_can_be_fixed_and_the_same_command_resumes(self):
        lines = self.orders.read_text().splitlines(keepends=True)
        self.orders.write_text("".join([*lines[:-9], lines[-9].replace(",", ",about "), *lines[-8:]]))
        self.kill_after_a_checkpoint()
        self.assertIn(f"orders.csv:{len(lines) - 8}:", self.run_to_end(code=1))
        self.orders.write_text("".join(lines))
        self.assertIn("resuming from", self.run_to_end())
        self.assert_output_is_undisturbed()

    def test_a_damaged_checkpoint_is_named_and_changes_no_output(self):
        self.stop(signal.SIGTERM)
        before = committed(self.folder / "out")
        for path in (self.checkpoints()[-1] / "_metadata", next(self.folder.glob(".flow/*/savepoints/*/*.state"))):
            with self.subTest(path.name):
                whole = path.read_bytes()
                path.write_bytes(whole[:-1])
                self.assertIn(f"{path.name} is damaged", self.run_to_end(code=1))
                self.assertTrue(committed(self.folder / "out") == before)
                path.write_bytes(whole)
        self.run_to_end()
        self.assert_output_is_undisturbed()

    def mount_small_disk(self, name, size):
        path = self.folder / name
        path.mkdir()
        mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", path], capture_output=True)
        if mounted.returncode != 0:
            self.skipTest("a full disk needs the right to mount a tmpfs")
        self.addCleanup(subprocess.run, ["umount", path], check=True)
        return path

    def assert_resumes_once_there_is_room(self, disk):
        self.assertRegex(self.run_to_end(code=1), rf"{disk.name}/\S+: No space left on device")
        subprocess.run(["mount", "-o", "remount,size=64m", disk], check=True)
        self.assertIn("resuming from", self.run_to_end("-p", "3"))
        self.assert_output_is_undisturbed()

    def fill(self, disk, room):
        (disk / ".ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room))

    def test_a_full_output_disk_is_named_and_the_same_command_resumes(self):
        disk = self.mount_small_disk("out", "8m")
        self.kill_after_a_checkpoint()
        self.fill(disk, room=8192)
        self.assert_resumes_once_there_is_room(disk)

    def test_a_full_state_disk_is_named_and_the_same_command_resumes(self):
        disk = self.mount_small_disk(".flow", "8m")
        self.kill_after_a_checkpoint()
        self.fill(disk, room=0)
        self.assert_resumes_once_there_is_room(disk)

    def test_inspect_tells_how_far_a_savepoint_has_read(self):
        listing = subprocess.run([PROGRAMS / "flow", "inspect", self.stop(signal.SIGINT)], cwd=self.folder,
                                 check=True, capture_output=True, text=True).stdout
        self.assertRegex(listing, r"splits +1, of which 0 ended\n +read +[1-9]")
        self.assertEqual(listing.count("splits"), 1)

    def test_another_executable_resumes_only_when_told_to(self):
        self.kill_after_a_checkpoint()
        self.program = pathlib.Path(shutil.copy(self.program, self.folder))
        with self.program.open("ab") as program:
            program.write(b"rebuilt")
        offer = re.search(r"with -s (\S+), or start over with --fresh", self.run_to_end(code=1))
        self.assertIsNotNone(offer)
        self.run_to_end("-s", offer.group(1))
        self.assert_output_is_undisturbed()

    def test_a_fresh_start_needs_leave_to_replace_the_output(self):
        self.stop(signal.SIGINT)
        self.assertIn("--overwrite", self.run_to_end("--fresh", code=1))
        self.assertNotIn("resuming", self.run_to_end("--fresh", "--overwrite"))
        self.assert_output_is_undisturbed()

    def test_a_second_process_is_refused_while_the_first_lives(self):
        first = self.start_and_freeze()
        self.assertIn("already running", self.run_to_end(code=1))
        first.send_signal(signal.SIGCONT)
        self.assertEqual(first.wait(DEADLINE_SECONDS), 0)
        self.assert_output_is_undisturbed()


if __name__ == "__main__":
    unittest.main(verbosity=2)
