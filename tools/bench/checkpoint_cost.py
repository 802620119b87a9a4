#!/usr/bin/env python3
"""Times one workload of flow-bench with and without checkpoints.

    tools/bench/checkpoint_cost.py INTERVAL WORKLOAD [flags of flow-bench]
"""

import json
import pathlib
import re
import subprocess
import sys
import tempfile

BUILD = pathlib.Path(__file__).resolve().parents[2] / "build"


def run(interval: str, arguments: list[str]) -> tuple[float, int, str]:
    """The seconds, the checkpoints before the one that ends the job, and the checksum."""
    with tempfile.TemporaryDirectory(dir=BUILD) as state:
        command = [str(BUILD / "bin/flow-bench"), *arguments, "--state-dir", state, "--checkpoint-interval", interval]
        done = subprocess.run(command, capture_output=True, text=True)
    last = re.search(r"last checkpoint: (\d+)", done.stderr)
    if last is None:
        sys.exit(done.stderr)
    result = json.loads(done.stdout)
    return result["seconds"], int(last.group(1)) - 1, result["checksum"]


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    interval, *arguments = sys.argv[1:]
    without, _, expected = run("0s", arguments)
    seconds, checkpoints, checksum = run(interval, arguments)
    if checksum != expected:
        sys.exit("the two runs gave different results")
    print(f"{arguments[0]}: {without:.2f} s without, {seconds:.2f} s with {checkpoints} checkpoints: "
          f"{seconds / without - 1:+.1%}, or {1000 * (seconds - without) / max(checkpoints, 1):.0f} ms each")


if __name__ == "__main__":
    main()
