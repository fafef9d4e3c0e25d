"""What a model of a decision is made of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, cast

from counterpanel_engine.material.formulas import Value
from counterpanel_engine.quantities import printing
from counterpanel_engine.quantities.currencies import currency_of
from counterpanel_engine.quantities.dates import Kind, Moment
from counterpanel_engine.quantities.values import Measure
from counterpanel_engine.worksheet.sensitivity import MOMENTS
from counterpanel_engine.worksheet.types import CellPlace, Line, Test, TextPlace

Values = dict[str, Value]
"""The inputs that differ from the run's own, by name."""
Goal = Literal["at_most", "at_least", "equals"]


def shown(value: Value, unit: str = "") -> str:
    """`unit` is as a worksheet has it: a currency, %, a kind of date, or one such as $/month."""
    if value is None or isinstance(value, bool | str):
        return "not given" if value is None else value if isinstance(value, str) else str(value).upper()
    if not unit or currency_of(unit):
        # Fractions are too slow for ten thousand cells.
        return printing.money(round(value, 9), unit)
    size, (above, slash, below) = Fraction(f"{round(value, 9):.14g}"), unit.partition("/")
    if unit in MOMENTS:
        return str(Moment.at(size, cast(Kind, unit)))
    return f"{Measure(size, ((above, 1),) * bool(above))}{slash}{below}"


def number_in(value: Value) -> float | None:
    return None if value is None or isinstance(value, bool | str) else float(value)


def cell_key(place: CellPlace) -> tuple[str, int, int]:
    return place.file, place.line, place.index


@dataclass(eq=False, slots=True)
class Lever:
    """An input, or a series of them."""

    name: str
    label: str
    value: Value
    unit: str = ""
    where: str = ""
    """Empty if it is assumed."""
    place: CellPlace | TextPlace | None = None
    line: str = ""
    """The name of a worksheet's line that is just this input."""
    is_signed: bool = False
    is_a_count: bool = False
    is_listed: bool = True
    """A hidden cell can be set by its address, but is never shown unasked."""
    is_sought: bool = True
    """It is a quantity that something rests on, so it may have a break-even."""
    weight: int = 0
    """Where there is no time or room for all, the weightiest come first."""
    part_of: str | None = None
    members: Sequence["Lever"] = ()
    is_a_mean: bool = False
    """The members are all alike, so the series is known by one of them and not by their sum."""

    def value_in(self, values: Values) -> Value:
        if not self.members:
            return values.get(self.name, self.value)
        total = math.fsum(self._numbers(values))
        return total / len(self.members) if self.is_a_mean else total

    def moved_to(self, value: Value, values: Values) -> Values:
        if not self.members:
            return values | {self.name: value}
        assert isinstance(value, int | float)
        now = self._numbers(values)
        wanted, total = value * (len(now) if self.is_a_mean else 1), math.fsum(now)
        moved = [float(f"{wanted * each / total if total else wanted / len(now):.14g}") for each in now]
        return values | {member.name: each for member, each in zip(self.members, moved, strict=True)}

    def _numbers(self, values: Values) -> list[float]:
        return [float(each.value_in(values) or 0) for each in self.members]


@dataclass(frozen=True, eq=False)
class Result:
    name: str
    label: str
    formula: str
    unit: str = ""
    is_final: bool = True
    place: CellPlace | None = None
    part: Line | Test | None = None
    """None for a workbook's formula that nothing tests."""
    goal: Goal | None = None
    is_on_the_right: bool = False
    """Its test names the limit first."""
    claimed: str = ""
    """The name of the input that it is said to equal."""

    @property
    def limit(self) -> str | None:
        """Which way its goal points, if that is a limit."""
        return None if self.goal == "equals" else self.goal


@dataclass(frozen=True, slots=True)
class Reading:
    value: Value
    unit: str = ""
    bound: float | None = None
    holds: bool | None = None
    points: tuple[tuple[str, float], ...] = ()
    """Of a running balance, by period."""
    lacks_a_number: bool = False
    """Which was taken as nothing."""

    def margin(self, result: Result) -> float | None:
        """How far it is inside its limit or, without one, above zero."""
        if (value := number_in(self.value)) is None:
            return None
        bound = (self.bound or 0) if result.limit else 0
        if math.isclose(value, bound, rel_tol=1e-13, abs_tol=1e-11):
            return 0
        return bound - value if result.limit == "at_most" else value - bound
