"""Finds the test functions and classes of a file, as pytest would."""

import inspect
import itertools
import unittest
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from counterpanel_engine.sandbox.guest.pytest_subset import Fixture, Mark, Param
from counterpanel_engine.sandbox.guest.watching import OverLimit

Test = tuple[str, Callable[[], object]]


def collected(names: dict[str, Any], wanted: list[str]) -> Iterator[Test]:
    shared = names.get("pytestmark", [])
    marks = [shared] if isinstance(shared, Mark) else list(shared)
    for name in wanted:
        found = names.get(name)
        if isinstance(found, type) and issubclass(found, unittest.TestCase):
            for method in unittest.TestLoader().getTestCaseNames(found):
                if not getattr(getattr(found, method), "__unittest_expecting_failure__", False):
                    yield f"{name}.{method}", partial(_run_case, found, method)
        elif isinstance(found, type) and name.startswith("Test"):
            for method in (each for each in dir(found) if each.startswith("test")):
                its_marks = [*marks, *getattr(found, "pytestmark", [])]
                yield from _variants(f"{name}.{method}", names, found, getattr(found, method), its_marks)
        elif callable(found) and name.startswith("test"):
            yield from _variants(name, names, None, found, marks)


def _run_case(case: type[unittest.TestCase], method: str) -> None:
    case.setUpClass()
    case(method).debug()


def _variants(name: str, names: dict[str, Any], owner: type | None, test: Any, marks: list[Mark]) -> Iterator[Test]:
    marks = [*marks, *getattr(test, "pytestmark", [])]
    tables = [list(_rows(*each.args, **each.kwargs)) for each in marks if each.name == "parametrize"]
    for rows in itertools.product(*tables):
        given = {key: value for values, _ in rows for key, value in values.items()}
        if not any(map(_is_left_out, [*marks, *(each for _, its in rows for each in its)])):
            label = ", ".join(f"{key}={value!r}" for key, value in given.items())
            yield f"{name}({label})" if label else name, partial(_run, names, owner, test, given)


def _rows(argnames: Any, argvalues: Any, **_: Any) -> Iterator[tuple[dict[str, Any], list[Mark]]]:
    keys = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    is_bare = isinstance(argnames, str) and len(keys) == 1
    for row in argvalues:
        values = row.values if isinstance(row, Param) else [row] if is_bare else row
        yield dict(zip(keys, values, strict=True)), row.marks if isinstance(row, Param) else []


def _is_left_out(mark: Mark) -> bool:
    return mark.name == "skip" or (mark.name in ("skipif", "xfail") and all(mark.args))


def _run(names: dict[str, Any], owner: type | None, test: Any, given: dict[str, Any]) -> None:
    instance = owner() if owner else None
    offered = names | {key: getattr(owner, key) for key in dir(owner)} if owner else names
    fixtures = {key: each for key, each in offered.items() if isinstance(each, Fixture)}
    values = {"self": instance, "cls": owner, "method": test, "function": test, **given}
    unfinished = []

    def call(function: Any) -> Any:
        parameters = inspect.signature(function).parameters.values()
        return function(*(value_of(each.name) for each in parameters if each.default is each.empty))

    def value_of(key: str) -> Any:
        if key not in values:
            if key not in fixtures or "params" in fixtures[key].options:
                raise OverLimit(f"the sandbox has no fixture {key}")
            values[key] = call(fixtures[key].function)
            if inspect.isgeneratorfunction(fixtures[key].function):
                unfinished.append(values[key])
                values[key] = next(values[key])
        return values[key]

    if inspect.iscoroutinefunction(test) or inspect.isgeneratorfunction(test):
        raise OverLimit("a test that awaits or yields is not run")
    for setup in ("setup_class", "setup_method") if owner else ("setup_function",):
        if setup in offered:
            call(offered[setup])
    for key in (key for key, each in fixtures.items() if each.options.get("autouse")):
        value_of(key)
    call(test)
    for each in reversed(unfinished):
        next(each, None)
