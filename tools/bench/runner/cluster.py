"""A cluster of real processes on this machine."""

import contextlib
import os
import pathlib
import socket
from collections.abc import Iterator

from .commands import BIN, output_of


@contextlib.contextmanager
def two_task_managers(folder: pathlib.Path) -> Iterator[str]:
    """Gives the JobManager's address. Meanwhile the environment leads flow's commands there, and into `folder`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"localhost:{free.getsockname()[1]}"
    before = dict(os.environ)
    os.environ.update(FLOW_JOBMANAGER=address, FLOW_KEY_FILE=f"{folder}/key", XDG_STATE_HOME=f"{folder}/state",
                      XDG_CACHE_HOME=f"{folder}/cache")
    try:
        output_of(BIN / "flow", "cluster", "start", "--taskmanagers", "2", "--slots", "1")
        try:
            yield address
        finally:
            output_of(BIN / "flow", "cluster", "stop")
    finally:
        os.environ.clear()
        os.environ.update(before)
