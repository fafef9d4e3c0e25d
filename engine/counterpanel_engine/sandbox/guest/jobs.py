"""The three things that the sandbox is asked to do. Each tells one outcome after another."""

import builtins
import sys
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from functools import partial
from types import ModuleType
from typing import Any
from unittest import SkipTest

from counterpanel_engine.sandbox.guest import pytest_subset, variation
from counterpanel_engine.sandbox.guest.collecting import collected
from counterpanel_engine.sandbox.guest.loops import Loop
from counterpanel_engine.sandbox.guest.watching import SOLUTION, TESTS, Watch

Outcome = dict[str, Any]
_SHOWN_CHARS = 400


class Unequal(AssertionError):
    """An `assert` of two values, with both."""


def program(source: str, names: dict[str, object], result: str | None) -> Iterator[Outcome]:
    """Its value is that of the variable named `result`."""
    space = _module("__main__", names)

    def run() -> object:
        try:
            exec(compile(source, SOLUTION, "exec"), space)
        except SystemExit as ending:
            if ending.code:
                raise
        return space[result] if result else None

    yield Watch().outcome(run, printing=True)


def call(source: str, function: str | None, calls: list[list[object]], **manner: Any) -> Iterator[Outcome]:
    """An outcome for each list of arguments. Without any, the source is only loaded."""
    watch, space = _solution(**manner)

    def run(arguments: list[object]) -> object:
        value = eval(function or "", space)(*arguments)
        return list(value) if isinstance(value, Iterator | KeysView | ValuesView | ItemsView | range) else value

    loaded = watch.outcome(partial(_execute, source, SOLUTION, space))
    if loaded.get("error") or not calls:
        yield loaded
    else:
        yield from (watch.outcome(partial(run, arguments)) for arguments in calls)


def tests(
    source: str, steps: list[tuple[str, bool]], functions: list[str], imports: list[str], **manner: Any
) -> Iterator[Outcome]:
    """An outcome for each step, which is a statement or a doctest's example, and then one for each test function."""
    watch, solution = _solution(**manner)
    watch.outcome(partial(_execute, source, SOLUTION, solution))
    public = {name: value for name, value in solution.items() if not name.startswith("__")}
    sys.modules["pytest"] = pytest_subset
    for name in imports:
        _stand_in(name, public)
    space = _module("tests", public | {"_cp_equal": _equal, "__file__": "tests.py"})
    for step, echoes in steps:
        yield _tested(watch, partial(_execute, step, TESTS, space, "single" if echoes else "exec"), echoes)
    for name, test in collected(space, functions):
        yield _tested(watch, test, False) | {"name": name[:_SHOWN_CHARS]}


def _module(name: str, names: dict[str, object]) -> dict[str, Any]:
    # Dataclasses and pickle look a class's module up by its name.
    sys.modules[name] = module = ModuleType(name)
    vars(module).update(names)
    return vars(module)


def _solution(varied: bool = False, loops: tuple[int, bool] | None = None) -> tuple[Watch, dict[str, Any]]:
    added = (variation.built_ins() if varied else {}) | ({"_cp_loop": partial(Loop, *loops)} if loops else {})
    watch = Watch()
    watch.start()
    return watch, _module("solution", {"__builtins__": vars(builtins) | added} if added else {})


def _execute(source: str, name: str, space: dict[str, Any], mode: str = "exec") -> None:
    exec(compile(source, name, mode), space)


def _stand_in(name: str, public: dict[str, Any]) -> None:
    """Tests import the solution by a name of their own, so it answers to any that the sandbox does not have."""

    def missing(wanted: str) -> object:
        if wanted.startswith("__"):
            raise AttributeError(wanted)
        raise ImportError(f"neither the code nor the sandbox has {name}.{wanted}")

    parent, _, last = name.rpartition(".")
    if name not in sys.modules or name == "solution":
        _module(name, public | {"__getattr__": missing, "__path__": []})
        if parent:
            _stand_in(parent, public)
            setattr(sys.modules[parent], last, sys.modules[name])


def _equal(written: str, actual: object, expected: object) -> bool:
    if actual == expected:
        return True
    raise Unequal(written, repr(actual)[:_SHOWN_CHARS], repr(expected)[:_SHOWN_CHARS])


def _tested(watch: Watch, test: Callable[[], object], printing: bool) -> Outcome:
    outcome = watch.outcome(test, printing=printing) | {"value": None}
    error = outcome.get("raised")
    trace = error.__traceback__ if error else None
    while trace and trace.tb_next:
        trace = trace.tb_next
    if isinstance(error, NameError) and trace and trace.tb_frame.f_code.co_filename == TESTS:
        outcome["limit"] = f"the tests use {error.name}, which is not defined"
    return outcome | {"skipped": isinstance(error, SkipTest), "unequal": error.args if type(error) is Unequal else None}
