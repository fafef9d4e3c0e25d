"""The parent's handle on a worker. Messages are JSON, one a line. Raw bytes follow one that gives `sizes`."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import IO, Any, cast

from counterpanel_models.local import gpu, installation
from counterpanel_models.system import children

_PIECE_BYTES = 2**20
_KILLED = -9
_TUNING = {
    # By default llama.cpp's threads spin for many milliseconds while they wait for one that was displaced.
    "GOMP_SPINCOUNT": "5000",
    # On Linux, huge pages halve the time that a model takes to load.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


class WorkerDied(Exception):
    """Its text says how, in words."""


class BrokenInstallation(WorkerDied):
    """The model is not to blame. Its text has the remedy."""


@dataclass(frozen=True)
class Launch:
    path: str = ""
    context: int = 0
    threads: int = 1
    gpu_layers: int | None = 0
    """None for as many as fit."""
    layers: int = 0
    model_bytes: int = 0
    mapped: bool = True
    primers: str = ""
    """Their folder, if any are to be kept."""


class WorkerProcess:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.native_seconds = 0.0
        self._process = subprocess.Popen(
            [*children.own_module("counterpanel_models.local.worker"), json.dumps(asdict(launch))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **children.APART,
            **children.directly({**_TUNING, **os.environ, **(gpu.HIDDEN if launch.gpu_layers == 0 else {})}),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._messages = cast(IO[bytes], self._process.stdout)
        self._last_words: deque[bytes] = deque(maxlen=1)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def request(self, message: dict[str, Any]) -> Iterator[dict[str, Any]]:
        # A pipe that breaks or is closed under us means that the worker is gone.
        with contextlib.suppress(OSError, ValueError):
            self._requests.write(json.dumps(message).encode() + b"\n")
            self._requests.flush()
            for line in self._messages:
                answer = json.loads(line)
                if answer["type"] == "done":
                    self.native_seconds = answer["native_seconds"]
                    return
                yield answer
        self.stop()
        raise self._death()

    def spill_into(self, file: IO[bytes], room: int) -> list[int]:
        """Gives the sizes of the parts. If writing fails, the worker is of no further use."""
        sizes: list[int] = []
        for answer in self.request({"type": "spill", "room": room}):
            sizes = answer.get("sizes", [])
            left = sum(sizes)
            while left and (piece := self._read(min(left, _PIECE_BYTES))):
                left -= file.write(piece)
        file.flush()
        return sizes

    def offer(self, file: IO[bytes], sizes: list[int]) -> None:
        """What `spill_into` wrote. A failure shows at the next request."""
        try:
            self._requests.write(json.dumps({"type": "offer", "sizes": sizes}).encode() + b"\n")
            shutil.copyfileobj(file, self._requests, _PIECE_BYTES)
        except (OSError, ValueError):
            self.stop()

    def _read(self, size: int) -> bytes:
        try:
            return self._messages.read(size)
        except ValueError:
            return b""

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._listener.join()
        for pipe in (self._requests, self._messages):
            with contextlib.suppress(OSError):
                pipe.close()

    def _listen(self) -> None:
        with cast(IO[bytes], self._process.stderr) as errors:
            self._last_words.extend(line for line in errors if line.strip())

    def _death(self) -> WorkerDied:
        code, said = self._process.returncode, b"".join(self._last_words).decode(errors="replace").strip()
        if fault := installation.fault_behind(code, said):
            return BrokenInstallation(fault)
        how = f"exited with code {code}" if code >= 0 else f"was stopped by a signal ({signal.strsignal(-code)})"
        if code == _KILLED:
            how += ", as happens when memory runs out"
        return WorkerDied(f"the model's process {how}" + (f": {said[:200]}" if said else ""))
