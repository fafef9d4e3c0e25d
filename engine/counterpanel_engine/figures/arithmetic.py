"""Writes and rounds figures, and finds the arithmetic behind one whose sum is not spelled out."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import floor, prod

from counterpanel_engine.equivalence import Mention

_OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "×": operator.mul,
    "/": operator.truediv,
    "+": operator.add,
    "-": operator.sub,
}


@dataclass(frozen=True)
class Working:
    shown: str
    value: Fraction
    operands: Sequence[Mention]
    right: bool = True


def significant_digits(mention: Mention) -> int:
    return len(re.sub(r"\D", "", mention.text).strip("0"))


def shown(value: Fraction) -> str:
    if value.denominator == 1 or abs(value) > 10**15:
        return f"{round(value):,}"
    return f"{float(value):,.2f}".rstrip("0").rstrip(".") if abs(value) > 1 else f"{float(value):.4g}"


def money(value: Fraction, currency: str) -> str:
    amount = shown(abs(value)) if value.denominator == 1 or not currency else f"{float(abs(value)):,.2f}"
    return f"{'−' * (value < 0)}{currency}{' ' * currency.isalpha()}{amount}"


def implied(result: Mention, earlier: Sequence[Mention], supplied: Sequence[Mention]) -> Working | None:
    """Arithmetic that gives the figure, though the statement does not spell it out."""
    own = [each for each in earlier if abs(each.number.value) not in (0, 1)][-4:]
    if (
        result.in_words
        or "/" in result.text
        or any((each.number, each.currency) == (result.number, result.currency) for each in own)
    ):
        return None
    # With more figures to draw on, some sum would fit a round result by chance.
    is_uneven = significant_digits(result) >= 3
    operands = own + [each for each in supplied if is_uneven and abs(each.number.value) not in (0, 1)]

    def gives(value: Fraction) -> bool:
        return value == result.number.value or (
            is_uneven and value.denominator > 1 and could_be_rounded(value, result.number.value, result.text)
        )

    for first, second in permutations(operands, 2):
        for sign, operation in _OPERATIONS.items():
            value = operation(first.number.value, second.number.value)
            if _fits(first, sign, second, result) and gives(value):
                return Working(f"{first.text} {sign} {second.text}", value, [first, second])
    for chosen in permutations(own, 3):
        if gives(value := Fraction(prod(each.number.value for each in chosen))):
            return Working(" × ".join(each.text for each in chosen), value, chosen)
    return None


def _fits(first: Mention, sign: str, second: Mention, result: Mention) -> bool:
    """Dollars are not added to months."""
    kinds = [(each.currency, each.is_percent) for each in (first, second, result)]
    if sign in "+-":
        return kinds[0] == kinds[1] == kinds[2]
    return not result.currency or bool(first.currency) or (sign == "×" and bool(second.currency))


def could_be_rounded(value: Fraction, claimed: Fraction, written: str) -> bool:
    """Whether someone who got `value` might write `claimed`, spelled as `written`."""
    gap, digits = abs(value - claimed), re.sub(r"\D", "", written)
    place = Fraction(1, 100 if written.endswith("%") else 1)
    while (claimed / place).denominator > 1 and place > Fraction(1, 10**9):
        place /= 10
    if gap == 0 or ((value / place).denominator > 1 and gap < place):
        return True
    if not claimed or claimed.denominator > 1:
        return False
    # 49,980 may be given as 50,000, and 1,230,000 as 1.2 million. But 24,000 is not 20,000.
    last = Fraction(10) ** (len(str(claimed)) - len(str(claimed).rstrip("0")))
    is_the_nearest = floor(value / last + Fraction(1, 2)) * last == claimed
    is_in_words = len(digits) < len(str(abs(claimed)))
    is_close = gap <= abs(value) / (20 if is_in_words or value.denominator > 1 else 100)
    return is_the_nearest and is_close and (last >= 100 or value.denominator > 1)
