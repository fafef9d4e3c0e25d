"""Tells a run that is going on from one whose process died. psutil loads late, since most listings never need it."""

import os
import sys

abandoned: set[str] = set()
"""Runs of this process whose end could not be stored, as on a full disk."""


def this_process() -> str:
    return _name(os.getpid())


def has_left(run_id: str, owner: str) -> bool:
    return (run_id in abandoned and owner == this_process()) or not is_alive(owner)


def is_alive(owner: str) -> bool:
    import psutil

    try:
        pid = int(owner.partition("@")[0])
        return _name(pid) == owner and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError):
        return False


def _name(pid: int) -> str:
    import psutil

    # Process ids are reused, so the start time is part of the name. Linux counts it from a boot time that moves with
    # the clock. Elsewhere it is fixed, and the boot time is what wavers.
    boot = psutil.boot_time() if sys.platform == "linux" else 0
    return f"{pid}@{psutil.Process(pid).create_time() - boot:.1f}"
