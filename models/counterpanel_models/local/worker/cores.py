"""How many threads to run just now. They wait for each other, so one that shares a core holds up the rest."""

import os
import time

import psutil

_SAMPLE_SECONDS = 0.5


class SpareCores:
    def __init__(self, most: int) -> None:
        self._most = self._count = most
        self._since = _Reading()

    def count(self) -> int:
        """Asked before each pass of the model."""
        if time.monotonic() - self._since.at >= _SAMPLE_SECONDS:
            since, now = self._since, _Reading()
            others = (now.others - since.others) / (now.at - since.at)
            self._since, self._count = now, max(1, min(self._most, round(now.cores - others)))
        return self._count

    def restart(self) -> None:
        """After a wait, in which another model's work must not be taken for a busy machine."""
        self._since = _Reading()


class _Reading:
    def __init__(self) -> None:
        every = psutil.cpu_times(percpu=True)
        allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(len(every))
        self.at, self.cores = time.monotonic(), len(allowed)
        # Programs of low priority are left out, since they give way.
        busy = sum(each.user + each.system for core, each in enumerate(every) if core in allowed)
        self.others: float = busy - time.process_time()
