"""The inputs, formulas and goal behind a result, kept so that it can be worked out again with other numbers."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from counterpanel_engine.figures.terms import Leaf, Named, Term

_SIGNS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_LARGEST = Fraction(10**300)
KEY = re.compile(r"\b[ns]\d+\b")
"""How a formula names a number or an earlier step."""


class Cell(BaseModel):
    model_config = ConfigDict(frozen=True)

    file: str
    line: int
    index: int
    """Among the cells of that line of the file's text. Both count from 0."""


class Span(BaseModel):
    model_config = ConfigDict(frozen=True)

    sentence: str
    start: int
    end: int


class Number(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    label: str
    value: float | None
    """None if nobody gave it."""
    unit: str = ""
    """A currency, or %."""
    where: str = ""
    """Empty if it is assumed."""
    place: Cell | Span | None = None
    """Where the user wrote it, if that is sure."""
    is_signed: bool = False
    """It may be a gain or a loss."""
    is_a_count: bool = False


class Goal(BaseModel):
    kind: Literal["at_most", "at_least", "equals"]
    bound: str
    """A formula."""
    claimed: Number | None = None
    """The figure that the user says it equals."""


class Recipe(BaseModel):
    name: str
    label: str
    unit: str = ""
    numbers: dict[str, Number]
    steps: dict[str, str]
    """Formulas in order, over the keys of the numbers and of earlier steps."""
    results: list[str]
    """Formulas too. A running balance has one for each period, and comes to the lowest."""
    periods: list[str] = []
    goal: Goal | None = None

    def worked(self, numbers: Mapping[str, float]) -> tuple[list[float], float | None]:
        """The results and the goal's bound. It raises ArithmeticError on a division by zero."""
        known = dict(numbers)
        for key, formula in self.steps.items():
            known[key] = _value(_parsed(formula), known)
        bound = _value(_parsed(self.goal.bound), known) if self.goal else None
        return [_value(_parsed(each), known) for each in self.results], bound


class RecipeWriter:
    """Each method gives a formula that later ones can build on."""

    def __init__(self) -> None:
        self._numbers: dict[Number, str] = {}
        self._steps: dict[str, str] = {}
        self._named: dict[Named, str] = {}

    def number(self, number: Number) -> str:
        return self._numbers.setdefault(number, f"n{len(self._numbers) + 1}")

    def step(self, formula: str) -> str:
        if KEY.fullmatch(formula):
            return formula
        self._steps[key := f"s{len(self._steps) + 1}"] = formula
        return key

    def formula(self, term: Term, meaning_of: Callable[[Leaf], str]) -> str:
        if isinstance(term, Leaf):
            return meaning_of(term)
        if isinstance(term, Named):
            if term not in self._named:
                self._named[term] = self.step(self.formula(term.term, meaning_of))
            return self._named[term]
        return f"({self.formula(term.left, meaning_of)} {term.sign} {self.formula(term.right, meaning_of)})"

    def recipe(self, *results: str, **fields: Any) -> Recipe:
        numbers = {key: number for number, key in self._numbers.items()}
        return Recipe(numbers=numbers, steps=self._steps, results=list(results), **fields)


def constant(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else f"({value})"


def as_float(value: Fraction | None) -> float | None:
    """A text can hold a number that a float cannot."""
    return None if value is None else float(min(max(value, -_LARGEST), _LARGEST))


@lru_cache(maxsize=4096)
def _parsed(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


def _value(node: ast.expr, known: Mapping[str, float]) -> float:
    match node:
        case ast.Name(id=key):
            return known[key]
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, known)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _SIGNS:
            return _SIGNS[type(sign)](_value(left, known), _value(right, known))
    raise ValueError(f"{ast.unparse(node)} is not arithmetic")
