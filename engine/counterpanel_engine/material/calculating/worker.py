"""The child process that holds a workbook's engine. It ends when its parent's pipe closes."""

import copy
import pickle
import re
import sys
import threading
import time
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from functools import cache
from typing import Any

import ironcalc

from counterpanel_engine.material.formulas import Formula, Place, Value, Workbook
from counterpanel_engine.material.references import (
    LAST_ROW,
    address_of,
    area_of,
    place_of,
    put_together,
    taken_apart,
)

_STACK_BYTES = 250 * 2**20
"""The engine follows a chain of references by recursion."""
_MOST_BYTES = 2 * 10**9
_WHOLE_COLUMNS = re.compile(r"[A-Z]:\$?[A-Z]|1048576")
_COUNTS_EMPTY_ROWS = re.compile(r"\b(ROWS|COUNTBLANK)\(")
_IS_A_SUBTOTAL = re.compile(r"\b(SUBTOTAL|AGGREGATE)\(", re.IGNORECASE)
_LOOKS_AT_FORMULAS = re.compile(r"\b(ISFORMULA|FORMULATEXT)\(", re.IGNORECASE)


class _Engine:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook, self.model = workbook, ironcalc.create("workbook")
        self._changes: Mapping[Place, Value] = {}
        self._height = max(len(sheet.rows) for sheet in workbook.sheets) + 1
        self._formulas = [
            {address: Formula(formula) for address, _, formula in workbook.spelt_out(sheet)}
            for sheet in workbook.sheets
        ]
        self.model.rename_sheet(0, workbook.sheets[0].title)
        for sheet in workbook.sheets[1:]:
            self.model.add_sheet(sheet.title)
        # INDIRECT may ask for a name.
        for scope, names in [(None, workbook.names), *enumerate(sheet.names for sheet in workbook.sheets)]:
            for name, meaning in names.items():
                with suppress(ironcalc.WorkbookError):
                    self.model.new_defined_name(name, scope, meaning)
        for index, sheet in enumerate(workbook.sheets):
            for row, values in enumerate(sheet.rows, 1):
                for column, value in enumerate(values, 1):
                    if value is not None:
                        self.enter((index, row, column), value)
            for row in sheet.hidden_rows:
                self.model.set_row_hidden(index, row, True)
            for address in sheet.formulas:
                self.restore((index, *place_of(address)))

    def values(self, changes: Mapping[Place, Value], places: Sequence[Place]) -> list[Value]:
        for place in self._changes.keys() - changes.keys():
            self.restore(place)
        for place, value in changes.items():
            self.enter(place, value)
        self._changes = changes
        self.model.evaluate()
        return [self.model.get_cell_value(*place) for place in places]

    def plain_results(self) -> dict[Place, Value]:
        """Of the formulas for which a constant can stand. A subtotal, for one, is passed over by another."""
        if any(_LOOKS_AT_FORMULAS.search(each) for formulas in self._formulas for each in formulas.values()):
            return {}
        places = [
            (index, *place_of(address))
            for index, (sheet, formulas) in enumerate(zip(self._workbook.sheets, self._formulas, strict=True))
            for address, formula in formulas.items()
            if address not in sheet.arrays and not _IS_A_SUBTOTAL.search(formula)
        ]
        results = zip(places, self.values({}, places), strict=True)
        return {place: value for place, value in results if value is not None and not str(value).startswith("#")}

    def restore(self, place: Place) -> None:
        formula = self._formulas[place[0]].get(address := address_of(*place[1:]))
        if formula and (filled := self._workbook.sheets[place[0]].arrays.get(address)):
            top, left, bottom, right = area_of(filled).edges
            self.model.set_user_array_formula(*place, right - left + 1, bottom - top + 1, self._bounded(formula))
        else:
            self.enter(place, formula or self._workbook.value_at(place))

    def enter(self, place: Place, value: Value) -> None:
        if value is None:
            self.model.clear_cell_contents(*place)
        elif isinstance(value, Formula):
            self.model.update_cell_with_formula(*place, self._bounded(value))
        elif isinstance(value, bool):
            self.model.update_cell_with_bool(*place, value)
        elif isinstance(value, str):
            # As text, an error would be passed over by the sums that it should spoil.
            (self.model.set_user_input if value.startswith("#") else self.model.update_cell_with_text)(*place, value)
        else:
            self.model.update_cell_with_number(*place, value)

    def _bounded(self, formula: str) -> str:
        """For B:B, the engine would go through a million rows each time."""
        if not _WHOLE_COLUMNS.search(formula) or _COUNTS_EMPTY_ROWS.search(formula):
            return formula
        frame, areas = taken_apart(formula)
        bounded = (each.with_edge(2, self._height) if each.edges[::2] == (1, LAST_ROW) else each for each in areas)
        return put_together(frame, bounded)


class _Part:
    """A copy in which most formulas give way to their results, since the engine calculates every one each time."""

    def __init__(self, whole: _Engine) -> None:
        self._results = whole.plain_results()
        self._engine, self._live = copy.copy(whole), set(self._results)
        self._engine.model = ironcalc.load_from_bytes(whole.model.to_bytes())

    def values(self, changes: Mapping[Place, Value], places: Sequence[Place], moving: Set[Place]) -> list[Value]:
        live = self._results.keys() & moving
        for place in self._live - live:
            self._engine.enter(place, self._results[place])
        for place in live - self._live:
            self._engine.restore(place)
        self._live = live
        return self._engine.values(changes, places)


def _serve() -> None:
    whole = _Engine(_request())
    part = cache(lambda: _Part(whole))
    _reply(None)
    while True:
        changes, places, moving = _request()
        _reply(whole.values(changes, places) if moving is None else part().values(changes, places, moving))


def _request() -> Any:
    """This process is ended once it has used more processor time on it than is allowed, or too much memory."""
    seconds, request = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        import resource

        for kind, most in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, round(time.process_time()) + seconds),
            (resource.RLIMIT_DATA, _MOST_BYTES),
        ):
            # It may be lower already.
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))
    return request


def _reply(value: object) -> None:
    pickle.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _main() -> None:
    with suppress(EOFError, BrokenPipeError):
        _serve()


if __name__ == "__main__":
    threading.stack_size(_STACK_BYTES)
    (serving := threading.Thread(target=_main)).start()
    serving.join()
