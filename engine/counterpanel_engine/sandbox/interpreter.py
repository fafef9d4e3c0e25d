"""Hands a job to the sandbox's process, which is started on first use and again whenever it has died."""

import atexit
import base64
import logging
import os
import pickle
import subprocess
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from counterpanel_engine import text
from counterpanel_engine.sandbox.guest import plain
from counterpanel_models.system import children

FUEL = 10**10
"""In WebAssembly instructions, so that a busy machine changes no result. It lasts one to four seconds."""
OUT_OF_FUEL = "it did not finish in the time allowed"
_FUEL_FOR_A_BYTE_GIVEN = 2000
_ENDINGS = {
    "done": "",
    "spent": OUT_OF_FUEL,
    "stuck": OUT_OF_FUEL,
    "deep": "its recursion is deeper than the sandbox allows",
    "large": "its result is too large",
    "stopped": "it stopped the interpreter",
}


class Outcome(BaseModel):
    value: Any = None
    printed: str = ""
    error: str = ""
    limit: str = ""
    """What the sandbox lacked or refused. Such an outcome says nothing about the code."""
    lines: list[int] = []
    name: str = ""
    skipped: bool = False
    unequal: tuple[str, str, str] | None = None
    """Of a failed `assert`: what was called, its value, and the value expected."""


@dataclass
class Ran:
    outcomes: list[Outcome] = field(default_factory=list)
    cut_short: str = ""
    """Why the job did not get to its end."""
    fuel: int = 0

    @property
    def only(self) -> Outcome:
        """Of a job that has one outcome."""
        return self.outcomes[0] if self.outcomes else Outcome(limit=self.cut_short or _ENDINGS["stopped"])


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def run(self, fuel: int, request: bytes) -> Ran:
        with self._lock:
            try:
                return self._exchange(self._started(), b"%d %s\n" % (fuel, request))
            except OSError as error:
                self.stop()
                return Ran(cut_short=f"the sandbox failed: {error}")
            except BaseException:
                # Its next lines would be taken for the next job's.
                self.stop()
                raise

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:
                pass

    def forget(self) -> None:
        """A forked copy of the product must not share its parent's process."""
        self._process, self._lock = None, threading.Lock()

    def _started(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            command, pipe = children.own_module("counterpanel_engine.sandbox.worker"), subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, **children.APART
            )
            while _heard(self._process)[0] == "building":
                logging.getLogger(__name__).warning("Preparing the sandbox. This takes up to a minute, once.")
        return self._process

    def _exchange(self, process: subprocess.Popen[bytes], request: bytes) -> Ran:
        assert process.stdin
        process.stdin.write(request)
        process.stdin.flush()
        ran = Ran()
        while (heard := _heard(process))[0] == "outcome":
            ran.outcomes.append(_outcome(heard[1]))
        if heard[0] == "stuck":
            self.stop()
        ran.cut_short, ran.fuel = _ENDINGS[heard[0]], int(heard[1] or 0)
        return ran


def _heard(process: subprocess.Popen[bytes]) -> tuple[str, str]:
    assert process.stdout
    line = process.stdout.readline()
    kind, _, rest = line.decode(errors="replace").strip().partition(" ")
    if kind == "failed" or not line.endswith(b"\n"):
        raise OSError(rest if kind == "failed" else "its process ended")
    return kind, rest


def _outcome(line: str) -> Outcome:
    try:
        fields = plain.read(line)
        told = {name: text.storable(each) for name, each in fields.items() if isinstance(each, str) and name != "value"}
        return Outcome.model_validate(fields | told)
    except Exception:
        # A program can make the sandbox say anything.
        return Outcome(limit="its result could not be read")


_WORKER = _Worker()
atexit.register(_WORKER.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_WORKER.forget)


def run(job: str, fuel: int, **fields: object) -> Ran:
    """`job` is a function of guest/jobs.py, and `fields` are its arguments. Each run starts from nothing."""
    request = pickle.dumps((job, fields), protocol=5)
    return _WORKER.run(fuel + _FUEL_FOR_A_BYTE_GIVEN * len(request), base64.b64encode(request))
