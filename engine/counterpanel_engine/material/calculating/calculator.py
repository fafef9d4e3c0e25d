"""Talks to the process that recomputes one workbook, so that no formula can hang or end this one."""

import math
import pickle
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from typing import Any

from counterpanel_engine.material.calculating.dependents import Dependents
from counterpanel_engine.material.calculating.survey import Survey
from counterpanel_engine.material.formulas import Formula, Place, Value, Workbook
from counterpanel_engine.material.references import LAST_COLUMN
from counterpanel_models.errors import CounterpanelError
from counterpanel_models.system import children

MOST_SECONDS = 10
"""Of processor time, for one calculation. A busy machine is given three times as long on the clock."""
_WATCH_SECONDS = 0.5


class Uncomputable(CounterpanelError):
    pass


class Calculator:
    def __init__(self, name: str, workbook: Workbook, dependents: Dependents | None = None) -> None:
        self._name, self._workbook = name, workbook
        self._child: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        self._is_closed = False
        self._due = math.inf
        self.dependents = dependents or Dependents(workbook)
        self.survey = Survey(workbook, self.dependents, self.tried)

    def values(
        self, changes: Mapping[Place, Value], places: Sequence[Place], moving: Set[Place] | None = None
    ) -> list[Value]:
        """With the workbook as it was saved, but for `changes`. Any thread may call it.

        `moving` are the formulas that the changes can move. Naming them pays only over many calls.
        """
        with self._turn:
            if self._child is None:
                self._start()
            return list(self._exchange((dict(changes), places, moving)))

    def tried(
        self, formulas: Sequence[tuple[int, str]], places: Sequence[Place], changes: Mapping[Place, Value] = {}
    ) -> list[Value]:
        """What each formula would give on its sheet, and then the values at `places`."""
        aside = {(sheet, row, LAST_COLUMN): Formula(formula) for row, (sheet, formula) in enumerate(formulas, 1)}
        return self.values({**changes, **aside}, [*aside, *places])

    def close(self) -> None:
        self._is_closed = True
        if child := self._child:
            child.kill()
        with self._turn:
            self._stop()

    def _start(self) -> None:
        if self._is_closed:
            raise Uncomputable(f"{self._name} has been closed. Open the run again.")
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._child = subprocess.Popen(children.own_module(f"{__package__}.worker"), **pipes, **children.APART)
        threading.Thread(target=self._watch, args=[self._child], daemon=True).start()
        self._exchange(self._workbook)

    def _watch(self, child: subprocess.Popen[bytes]) -> None:
        while child.poll() is None:
            if time.monotonic() > self._due:
                child.kill()
            time.sleep(_WATCH_SECONDS)

    def _exchange(self, request: object) -> Any:
        child = self._child
        assert child
        assert child.stdin
        assert child.stdout
        self._due = time.monotonic() + 3 * MOST_SECONDS
        try:
            pickle.dump((MOST_SECONDS, request), child.stdin)
            child.stdin.flush()
            return pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._stop()
            limits = f"within {MOST_SECONDS} seconds and 2 GB of memory"
            raise Uncomputable(f"{self._name} could not be recomputed {limits}.") from None
        except KeyboardInterrupt:
            self._stop()
            raise
        finally:
            self._due = math.inf

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            with suppress(OSError), child:
                pass
