"""Arithmetic as a tree, which remembers the step that each number was written in."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, eq=False)
class Leaf:
    value: Fraction | None
    """None for a number that nobody gave."""
    step: str = ""


@dataclass(frozen=True, eq=False)
class Operation:
    left: "Term"
    sign: str
    right: "Term"


@dataclass(frozen=True, eq=False)
class Named:
    name: str
    term: "Term"


Term = Leaf | Operation | Named
