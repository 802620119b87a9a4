#!/usr/bin/env python3
"""Runs the cases in other ways, in which their results must be the same.

Usage: variants.py FLOW_BINARY parallel|simulated
"""
import subprocess
import sys
from pathlib import Path

from check import Failure, apply_changelog, compare, parse_rows

SEEDS = 4


def run(binary, case, *flags):
    result = subprocess.run([binary, "sql", "-f", "script.sql", "--format", "json", *flags], cwd=case,
                            stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=120)
    if result.returncode != 0:
        raise Failure(f"exit status {result.returncode}: {result.stdout[-600:]} {result.stderr[-600:]}")
    return result.stdout


def parallel(binary, case):
    expected = parse_rows((case / "expected.jsonl").read_text(encoding="utf-8"))
    compare(expected, apply_changelog(parse_rows(run(binary, case, "-p", "3"))))


def simulated(binary, case):
    """The simulator compares runs that crash and rescale with one that does not."""
    report = run(binary, case, "--simulate", str(SEEDS))
    if "vary even without faults" in report:
        raise Failure("the simulator could not compare its rows")


def main(binary, variant):
    failed = 0
    cases = [path.parent for path in sorted(Path(__file__).resolve().parent.glob("cases/*/expected.jsonl"))
             if "-late-" not in path.parent.name]
    for case in cases:
        try:
            {"parallel": parallel, "simulated": simulated}[variant](Path(binary).resolve(), case)
        except Failure as reason:
            print(f"FAIL {case.name}: {reason}", flush=True)
            failed += 1
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 0 if cases and not failed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__.strip())
