"""What a test that a model translates into arithmetic must supply."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from pydantic import Field

from counterpanel_engine.figures.formulas import NAME, UNKNOWN, expression
from counterpanel_engine.forms.contract import Contract, Form
from counterpanel_engine.forms.leaves import Block
from counterpanel_engine.protocols.check.givens import stems
from counterpanel_engine.protocols.check.result import Finding, Outcome

_MOST_STEPS = 9


class Arithmetic(Contract):
    arithmetic: str = Field(title="Arithmetic")


@dataclass(frozen=True)
class Worked:
    """One seat's arithmetic, as code worked it out."""

    value: Fraction | None
    """None if it needs a number that nobody gave."""
    outcome: Outcome
    """A failure is open until a second seat bears it out."""
    lacks: frozenset[str] = frozenset()
    """The words that name that number."""
    may_omit: bool = False
    """It leaves out an amount that might belong."""
    sources: frozenset[Fraction] = frozenset()
    """The numbers from which it derived a claimed figure."""
    arithmetic: str = ""
    """That of a limit, with its total mended if the model gave a remainder."""

    @classmethod
    def lacking(cls, name: str, finding: Finding) -> "Worked":
        return cls(None, finding, frozenset(stems(name)))

    @property
    def fails(self) -> bool:
        return isinstance(self.outcome, Finding)

    def rebuts(self, other: "Worked") -> bool:
        """To hit the user's figure blind is no accident, unless both left out what the other counted."""
        return not self.fails and bool(other.sources) and other.sources <= self.sources

    def bears_out(self, other: "Worked") -> bool:
        is_the_same = self.value == other.value and (self.value is not None or bool(self.lacks & other.lacks))
        return self.fails and other.fails and is_the_same


class Translation(ABC):
    examples: ClassVar[str]
    """The prompt of worked examples that comes first. It is the same for every plan, so a model reads it once."""

    @property
    @abstractmethod
    def subject(self) -> str:
        """The user's words that are tested."""

    @abstractmethod
    def task(self, method: int) -> str:
        """A model that must look twice is given another method the second time."""

    @abstractmethod
    def form(self, method: int) -> Form[Arithmetic]: ...

    @abstractmethod
    def work_out(self, arithmetic: str, method: int) -> Worked | None:
        """None if code refuses it: a number from nowhere, or units that do not fit."""

    def by_code(self) -> Worked | None:
        """Code's own reading, where the text is regular enough for one. A model must still bear it out."""
        return None


def steps_form(**results: str | None) -> Form[Arithmetic]:
    """Named steps of the model's own, and then one for each result, unless code gives its value."""
    # Held to the bare names of a pair, a model that has written total_weight and limit_weight cannot stop, and loops.
    suffix = "(_[a-z]{1,20})?" * (len(results) > 1)
    name = f"(/{NAME}/ & ~/{'|'.join(results)}{suffix}/)"
    # The first step can have no name to refer to, and a model that starts with numbers goes on with them.
    first, step = (rf"{name} / = {each}\n/" for each in (expression(UNKNOWN), expression()))
    lines = (f"{each}{suffix} = {_verbatim(given) if given else expression()}" for each, given in results.items())
    ending = r"\n".join(lines)
    block = Block(f"({first} ({step}){{0,{_MOST_STEPS}}})? /{ending}/", "\n", "\nEnd", tokens=110)
    group = Form.of(Arithmetic, arithmetic=block).group.headed(arithmetic="Steps")
    closing = f"{next(iter(results))} ="
    hints = ("\nEnd", "End", f"\n{closing}", closing)
    return Form(Arithmetic, group, exact=True, stop_hints=hints, translates=True, drops_remarks=True)


def _verbatim(formula: str) -> str:
    """A bare slash would end the grammar's pattern."""
    return re.escape(formula).replace("/", r"\/")
