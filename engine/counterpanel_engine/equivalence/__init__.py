"""Whether two answers are the same. No model is asked, and a false `same` is the one unforgivable error."""

from enum import StrEnum

from counterpanel_engine.equivalence.extraction import final_value
from counterpanel_engine.equivalence.numbers import Quantity, read_quantity

__all__ = ["Equivalence", "compare", "final_value"]


class Equivalence(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    UNSURE = "unsure"


def compare(a: str, b: str) -> Equivalence:
    if a.strip() and a.strip() == b.strip():
        return Equivalence.SAME
    first, second = read_quantity(a), read_quantity(b)
    if first is None or second is None or not _comparable(first, second):
        return Equivalence.UNSURE
    return Equivalence.SAME if first.number.matches(second.number) else Equivalence.DIFFERENT


def _comparable(first: Quantity, second: Quantity) -> bool:
    """Units are not converted, so each part of a unit must be equal or be left out on one side."""
    pairs = ((first.currency, second.currency), (first.unit, second.unit))
    if any(ours and theirs and ours != theirs for ours, theirs in pairs):
        return False
    return bool(first.currency) == bool(second.currency) or not all(q.currency or q.unit for q in (first, second))
