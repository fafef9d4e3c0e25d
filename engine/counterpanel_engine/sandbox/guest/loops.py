"""Tells an endless loop from slow work, on a second run of code that did not finish."""

import sys
from contextlib import suppress
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType

from counterpanel_engine.sandbox.guest import plain
from counterpanel_engine.sandbox.guest.watching import OverLimit

REPEATS = "it did not finish: a loop comes back to the same values for ever"
RUNS_AWAY = "it did not finish: a loop goes round far more often than its input could call for"
_ROUNDS_COMPARED = range(2000, 2032)


class Loop:
    """One entry into one loop, which calls it on each round."""

    def __init__(self, most_rounds: int, is_determined: bool) -> None:
        self._rounds, self._most_rounds, self._is_determined = 0, most_rounds, is_determined
        self._seen: set[str] = set()

    def __call__(self) -> None:
        self._rounds += 1
        if self._rounds > self._most_rounds:
            raise OverLimit(RUNS_AWAY)
        if self._is_determined and self._rounds in _ROUNDS_COMPARED:
            # An object that is not plain data may change unseen, so it proves nothing.
            with suppress(plain.NotPlain):
                if (state := _state(sys._getframe(1))) in self._seen:
                    raise OverLimit(REPEATS)
                self._seen.add(state)


def _state(frame: FrameType) -> str:
    names = [*frame.f_globals.items(), *frame.f_locals.items()]
    return plain.written([(name, _held(value)) for name, value in names if not name.startswith(("__", "_cp_"))])


def _held(value: object) -> object:
    if isinstance(value, FunctionType) and not value.__closure__:
        return [value.__defaults__, vars(value)]
    if isinstance(value, BuiltinFunctionType):
        return _held(value.__self__)
    if isinstance(value, type) and value.__module__ == "solution":
        return [_held(each) for name, each in vars(value).items() if not name.startswith("__")]
    return None if isinstance(value, ModuleType | type) or type(value).__module__ == "typing" else value
