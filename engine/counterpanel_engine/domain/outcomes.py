"""What became of a run's advice, as its user records it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Literal

from pydantic import BaseModel

from counterpanel_engine.domain.rates import wilson_interval

TurnedOut = Literal["held", "did-not-hold", "mixed"]
FEWEST_FOR_A_RATE = 10


class ExitCondition(BaseModel):
    number: int
    """Counts from 1, in the order of the plan's steps."""
    text: str
    met_on: date | None = None


class Outcome(BaseModel):
    exit_conditions: list[ExitCondition] = []
    look_again: date | None = None
    turned_out: TurnedOut | None = None
    note: str | None = None
    recorded_on: date | None = None


class Group(BaseModel):
    """The recorded outcomes of one kind of run, at one stated confidence."""

    kind: str
    stated: str | None
    """Such as `4 of 5`, or an audit's verdict."""
    runs: int
    held: int
    mixed: int
    did_not_hold: int
    share_held: float | None
    interval: tuple[float, float] | None
    """Wilson's, at 95%. Both are None where there are too few runs to give a rate."""


def grouped(outcomes: Iterable[tuple[str, str | None, TurnedOut]]) -> list[Group]:
    """Takes each run's kind, stated confidence and outcome."""
    counts: dict[tuple[str, str], Counter[TurnedOut]] = defaultdict(Counter)
    for kind, stated, turned_out in outcomes:
        counts[kind, stated or ""][turned_out] += 1
    return [_group(kind, stated, counts[kind, stated]) for kind, stated in sorted(counts, reverse=True)]


def _group(kind: str, stated: str, counts: Counter[TurnedOut]) -> Group:
    runs, held = counts.total(), counts["held"]
    enough = runs >= FEWEST_FOR_A_RATE
    low, high = wilson_interval(held, runs)
    return Group(
        kind=kind,
        stated=stated or None,
        runs=runs,
        held=held,
        mixed=counts["mixed"],
        did_not_hold=counts["did-not-hold"],
        share_held=round(held / runs, 3) if enough else None,
        interval=(round(low, 3), round(high, 3)) if enough else None,
    )
