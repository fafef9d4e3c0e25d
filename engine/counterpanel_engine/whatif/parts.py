"""What a model of a decision is made of."""

import math
from dataclasses import dataclass, field

from counterpanel_engine.figures.recipes import Cell, Recipe, Span
from counterpanel_engine.material.formulas import Value

Values = dict[str, Value]
"""The inputs that differ from the run's own, by name."""


@dataclass(eq=False)
class Lever:
    """An input, or a series of them."""

    name: str
    label: str
    value: Value
    unit: str = ""
    where: str = ""
    """Empty if it is assumed."""
    place: Cell | Span | None = None
    is_signed: bool = False
    is_a_count: bool = False
    is_listed: bool = True
    """A hidden cell can be set by its address, but is never shown unasked."""
    is_sought: bool = True
    """It is a quantity that something rests on, so it may have a break-even."""
    weight: int = 0
    """Where there is no time or room for all, the weightiest come first."""
    part_of: str | None = None
    members: list["Lever"] = field(default_factory=list)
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
    unit: str
    formula: str
    is_final: bool = True
    place: Cell | None = None
    recipe: Recipe | None = None
    draws_on: dict[str, str] = field(default_factory=dict)
    """For each of the recipe's numbers, the name of the input or the result that it is."""

    @property
    def limit(self) -> str | None:
        """Which way its goal points, if that is a limit."""
        goal = self.recipe and self.recipe.goal
        return goal.kind if goal and goal.kind != "equals" else None


@dataclass(frozen=True, slots=True)
class Reading:
    value: Value
    bound: float | None = None
    points: tuple[float, ...] = ()
    lacks_a_number: bool = False

    def margin(self, result: Result) -> float | None:
        """How far it is inside its limit or, without one, above zero."""
        if isinstance(self.value, bool) or not isinstance(self.value, int | float):
            return None
        bound = (self.bound or 0) if result.limit else 0
        if math.isclose(self.value, bound, rel_tol=1e-13, abs_tol=1e-11):
            return 0
        return bound - self.value if result.limit == "at_most" else self.value - bound
