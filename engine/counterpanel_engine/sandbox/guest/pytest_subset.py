"""The part of pytest that tests of a function use. pytest itself needs files."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NoReturn
from unittest import SkipTest


@dataclass(frozen=True)
class Mark:
    name: str
    args: tuple[Any, ...] = ()
    kwargs: Any = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(args) == 1 and callable(args[0]) and not kwargs:
            args[0].pytestmark = [*getattr(args[0], "pytestmark", []), self]
            return args[0]
        return Mark(self.name, args, kwargs)


class _Marks:
    def __getattr__(self, name: str) -> Mark:
        return Mark(name)


mark = _Marks()


@dataclass(frozen=True)
class Param:
    values: tuple[Any, ...]
    marks: list[Mark]


@dataclass(frozen=True)
class Fixture:
    function: Callable[..., Any]
    options: dict[str, Any]


def param(*values: Any, marks: Any = (), id: str | None = None) -> Param:
    return Param(values, [marks] if isinstance(marks, Mark) else list(marks))


def fixture(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    return Fixture(function, options) if function else lambda later: Fixture(later, options)


def fail(reason: str = "", pytrace: bool = True) -> NoReturn:
    raise AssertionError(reason)


def skip(reason: str = "", **_: Any) -> NoReturn:
    raise SkipTest(reason)


@contextmanager
def _raising(expected: Any, match: Any) -> Iterator[SimpleNamespace]:
    caught = SimpleNamespace()
    try:
        yield caught
    except expected as error:
        caught.value, caught.type = error, type(error)
        caught.match = lambda pattern: re.search(pattern, str(caught.value)) or fail(f"it said {caught.value}")
        if match is not None:
            caught.match(match)
    else:
        fail(f"it did not raise {getattr(expected, '__name__', expected)}")


def raises(expected: Any, *call: Any, match: Any = None, **keywords: Any) -> Any:
    if not call:
        return _raising(expected, match)
    with _raising(expected, match) as caught:
        call[0](*call[1:], **keywords)
    return caught


class approx:
    def __init__(self, expected: Any, rel: Any = None, abs: Any = None, nan_ok: bool = False) -> None:
        self._expected, self._nan_ok = expected, nan_ok
        self._relative = rel if rel is not None else 1e-6 if abs is None else 0
        self._absolute = 1e-12 if abs is None else abs

    def __eq__(self, actual: object) -> bool:
        return self._is_near(actual, self._expected)

    def __repr__(self) -> str:
        return f"about {self._expected!r}"

    def _is_near(self, actual: Any, expected: Any) -> bool:
        if isinstance(expected, Mapping):
            same_keys = isinstance(actual, Mapping) and actual.keys() == expected.keys()
            return same_keys and all(self._is_near(actual[key], expected[key]) for key in expected)
        if isinstance(expected, list | tuple):
            same_length = isinstance(actual, list | tuple) and len(actual) == len(expected)
            return same_length and all(map(self._is_near, actual, expected))
        if isinstance(expected, bool):
            return actual is expected
        if actual == expected or (self._nan_ok and actual != actual and expected != expected):
            return True
        try:
            tolerance = max(self._relative * float(abs(expected)), self._absolute)
            return bool(abs(actual - expected) <= tolerance < float("inf"))
        except TypeError:
            return False


def __getattr__(name: str) -> NoReturn:
    if name.startswith("__"):
        raise AttributeError(name)
    raise ImportError(f"the sandbox has no pytest.{name}")
