"""Built-ins as another Python might have them. A result that changes under these is not the code's alone."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

_GIVE_A_SET = (
    *("union", "intersection", "difference", "symmetric_difference", "copy"),
    *(f"__{side}{name}__" for side in ("", "r") for name in ("or", "and", "sub", "xor")),
)


def built_ins() -> dict[str, object]:
    turned = _turned(set)
    return {"set": turned, "_cp_set": turned, "frozenset": _turned(frozenset), "sum": _sum, "hash": _hash}


def _hashes_alike_everywhere(value: object) -> bool:
    return isinstance(value, int) and abs(value) < 2**31 - 1


def _hash(value: object) -> int:
    return hash(value) if _hashes_alike_everywhere(value) else hash((value, 1))


def _sum(values: Iterable[Any], /, start: Any = 0) -> Any:
    """Before 3.12, Python did not make up for the rounding of floats."""
    return functools.reduce(operator.add, values, sum([], start))


def _turned(base: Any) -> type:
    """A set that gives its members in the opposite order, unless that order is the same in every Python."""

    def members(self: Any) -> Iterator[object]:
        listed = list(base.__iter__(self))
        for each in listed if all(map(_hashes_alike_everywhere, listed)) else reversed(listed):
            yield each
            if len(self) != len(listed):
                raise RuntimeError("Set changed size during iteration")

    def pop(self: Any) -> object:
        if all(map(_hashes_alike_everywhere, base.__iter__(self))):
            return base.pop(self)
        self.remove(first := next(members(self)))
        return first

    def shown(self: Any) -> str:
        listed = "{" + ", ".join(map(repr, self)) + "}" if self else ""
        return listed if listed and base is set else f"{base.__name__}({listed})"

    def keeping_the_kind(method: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments: made if (made := method(*arguments)) is NotImplemented else kind(made)

    methods = {name: keeping_the_kind(getattr(base, name)) for name in _GIVE_A_SET}
    methods |= {"__iter__": members, "__repr__": shown, **({"pop": pop} if base is set else {})}
    kind: type = type(base.__name__, (base,), methods)
    return kind
