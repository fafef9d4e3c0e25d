"""Stops a command-line tool and removes its prompt, if Counterpanel is killed while the tool is answering.

The watchdog is a process of its own, which learns of that when its input closes. Otherwise it is stopped unused.
"""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, cast

import psutil

from counterpanel_models.system import children


@contextmanager
def watched(folder: str) -> Iterator[Callable[[int], None]]:
    """Gives a function that tells the watchdog the tool's process id."""
    command, unheard = [*children.own_module(__name__), folder], subprocess.DEVNULL
    with subprocess.Popen(
        command, bufsize=0, stdin=subprocess.PIPE, stdout=unheard, stderr=unheard, **children.APART
    ) as watchdog:

        def tell(tool: int) -> None:
            with suppress(OSError):
                cast(IO[bytes], watchdog.stdin).write(b"%d" % tool)

        try:
            yield tell
        finally:
            watchdog.kill()


def kill_with_children(tool: int) -> None:
    with suppress(ProcessLookupError, PermissionError, psutil.Error):
        if sys.platform == "win32":
            for process in [*psutil.Process(tool).children(recursive=True), psutil.Process(tool)]:
                with suppress(psutil.Error):
                    process.kill()
        else:
            os.killpg(tool, signal.SIGKILL)


if __name__ == "__main__":
    if told := sys.stdin.buffer.read():
        kill_with_children(int(told))
    shutil.rmtree(sys.argv[1], ignore_errors=True)
