"""Finds how far one input must move before a result turns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

Margins = Callable[[float], Sequence[float | None]]
"""With the input at a value: how far inside its limit each result is or, without a limit, how far above zero."""
_Point = tuple[float, float | None]

_STEPS = (0.1, 0.5, 0.99, 1, 3, 10, 100, 10**4, 10**8)
"""As shares of the input's value."""
_PRECISION, _SOONER, _MOST_ROUNDS = 1e-12, 1e-8, 50


@dataclass(frozen=True)
class Turn:
    value: float
    result: int
    is_upward: bool


def nearest_turn(
    start: float, at_start: Sequence[float | None], margins: Margins, limits: int, bounds: tuple[float, float]
) -> Turn | None:
    """The first `limits` results have a limit. Only if none of those turns does another count."""

    def has_turned(result: int, margin: float | None) -> bool:
        if margin is None or (first := at_start[result]) is None:
            return False
        return (margin >= 0) != (first >= 0) if result < limits else margin * first < 0

    def turn_between(at: int, near: _Point, far: _Point) -> Turn:
        return Turn(_edge(lambda value: margins(value)[at], partial(has_turned, at), near, far), at, far[0] > start)

    def settled(brackets: list[tuple[int, _Point, _Point]]) -> Turn | None:
        turns: list[Turn] = []
        for at, near, far in brackets:
            # Many results turn at once, as those of each year do. Only one that turns sooner is worth solving.
            best = nearest_of(each for each in turns if each.is_upward == (far[0] > start))
            if best is None or has_turned(at, margins(best.value + (near[0] - best.value) * _SOONER)[at]):
                turns.append(turn_between(at, near, far))
        return nearest_of(turns)

    def nearest_of(turns: Iterable[Turn]) -> Turn | None:
        return min(turns, key=lambda turn: abs(turn.value - start), default=None)

    last = dict.fromkeys((-1, 1), (start, at_start))
    crossings: list[tuple[int, _Point, _Point]] = []
    for step in _STEPS:
        found = []
        for side, (before, were) in last.items():
            value = min(max(start + side * step * (abs(start) or 1), bounds[0]), bounds[1])
            if value != before:
                now = margins(value)
                found += [
                    (at, (before, were[at]), (value, each)) for at, each in enumerate(now) if has_turned(at, each)
                ]
                last[side] = value, now
        if tests := [each for each in found if each[0] < limits]:
            return settled(tests)
        crossings = crossings or found
        if crossings and not limits:
            break
    return settled(crossings)


def _edge(
    margin: Callable[[float], float | None], has_turned: Callable[[float | None], bool], near: _Point, far: _Point
) -> float:
    """A straight line is solved in two tries. Halving finds a step such as a second coach."""
    slack = _PRECISION * max(abs(near[0]), abs(far[0])) * (1 if far[0] > near[0] else -1)
    for number in range(_MOST_ROUNDS):
        (a, at_a), (b, at_b) = near, far
        if abs(b - a) <= 3 * abs(slack):
            break
        tries = [(a + b) / 2]
        if number in (0, 2, 4, 6) and at_a is not None and at_b is not None and at_a != at_b:
            guess = a + (b - a) * at_a / (at_a - at_b)
            tries = [guess - slack, guess + slack]
        for value in tries:
            if min(near[0], far[0]) < value < max(near[0], far[0]):
                point = value, margin(value)
                near, far = (near, point) if has_turned(point[1]) else (point, far)
    middle = (near[0] + far[0]) / 2
    return 0 if abs(middle) <= 3 * abs(slack) else float(f"{middle:.10g}")
