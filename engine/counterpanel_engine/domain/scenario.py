"""The numbers behind a result, as they stand or with some of them changed."""

from typing import Literal

from pydantic import BaseModel

_MOST_KEPT = 12


class Input(BaseModel):
    name: str
    label: str
    value: float | None
    """None for a cell of words, and for a number that nobody has given."""
    words: str | None = None
    unit: str = ""
    source: Literal["given", "assumed"] = "given"
    where: str = ""
    range: tuple[float, float] | None = None
    was: str | None = None
    """As it was shown before it was changed."""
    part_of: str | None = None
    """The name of its series."""
    break_even: float | None = None
    shift: float | None = None
    """The share by which it must move to get there. None if it is now nothing."""
    decides: str | None = None
    """The name of the output that turns there."""
    turns_a_test: bool = False
    """Otherwise that output only crosses zero."""
    turning: str | None = None
    """The same in a sentence."""

    @property
    def distance(self) -> tuple[bool, bool, float]:
        """Sorts the nearest first, and those that turn a test before the others."""
        return self.break_even is None, not self.turns_a_test, float("inf") if self.shift is None else abs(self.shift)


class Output(BaseModel):
    name: str
    label: str
    value: float | None
    words: str | None = None
    """What it gives instead of a number, such as an error."""
    unit: str = ""
    formula: str
    goal: str | None = None
    holds: bool | None = None
    was: str | None = None
    held: bool | None = None
    """Both are as it stood before the changes, if it has moved."""
    is_final: bool = True
    """No formula builds on it."""


class Curve(BaseModel):
    """A running balance."""

    periods: list[str]
    values: list[float]
    before: list[float] | None = None
    unit: str = ""


class Swing(BaseModel):
    label: str
    ends: tuple[str, str]
    results: tuple[float, float]
    """With the input at its low end, and at its high end."""


class Tornado(BaseModel):
    of: str
    """The output's label."""
    value: float
    bound: float | None = None
    unit: str = ""
    swings: list[Swing]


class Scenario(BaseModel):
    inputs: list[Input] = []
    """The nearest to its break-even first."""
    series: list[Input] = []
    """Rows and columns of inputs through time, each of which can be moved as one."""
    outputs: list[Output] = []
    """Those with a goal first."""
    curve: Curve | None = None
    tornado: Tornado | None = None
    changes: list[str] = []
    notes: list[str] = []
    """What is not offered, and why."""

    @property
    def ranked(self) -> list[Input]:
        """A series stands for its cells, unless one of them was changed by itself."""
        moved = {each.name for each in self.series if each.was}
        single = [each for each in self.inputs if not each.part_of or (each.was and each.part_of not in moved)]
        return sorted([*single, *self.series], key=lambda each: each.distance)

    @property
    def to_find_out(self) -> Input | None:
        """The assumption that is nearest to its break-even."""
        return next((each for each in self.ranked if each.source == "assumed" and each.break_even is not None), None)

    @property
    def headlines(self) -> list[Output]:
        tests = [each for each in self.outputs if each.goal]
        return [*tests, *[each for each in self.outputs if each.is_final and not each.goal][-_MOST_KEPT:]]

    def in_brief(self) -> "Scenario":
        """What a run keeps for its report."""
        kept = {each.name for each in [*self.ranked[:_MOST_KEPT], *filter(None, [self.to_find_out])]}
        inputs, series = ([each for each in some if each.name in kept] for some in (self.inputs, self.series))
        return self.model_copy(update={"inputs": inputs, "series": series, "outputs": self.headlines})
