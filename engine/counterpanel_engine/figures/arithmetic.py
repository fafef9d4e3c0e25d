"""Redoes the sums in a sentence. Only one that is spelled out can be called wrong."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import prod

from counterpanel_engine.equivalence import Mention, calculate

_LONGEST_GAP = 40
_OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "×": operator.mul,
    "/": operator.truediv,
    "+": operator.add,
    "-": operator.sub,
}
_SPELLINGS = {"times": "×", "multiplied by": "×", "x": "×", "divided by": "/", "plus": "+", "minus": "-"}
_SIGN = rf"[×*/÷+−·]|(?<= )-(?= )|\b(?:{'|'.join(_SPELLINGS)})\b"
_UNIT = r" ?(?P<unit>(?:/?[^\W\d_]+\b ?){0,3}?)(?P<close>\)*) ?"
_BETWEEN_OPERANDS = re.compile(rf"{_UNIT}(?P<sign>{_SIGN}) ?(?P<open>\(*)")
# As in "$900 plus food at $300".
_PLUS_A_NAMED_COST = re.compile(r" plus (?:[^\W\d_]+ ){1,3}at ")
_SHARE_OF = re.compile(r" of (?:[^\W\d_]+ )?")
_EQUALS = re.compile(
    rf"{_UNIT}(?:(?P<sign>[=≈＝])|\b(?:(?P<is>is|are|equals|would be|comes to)|makes|gives|means)\b) ?(?:only |just )?"
    r"(?P<roughly>(?:about|roughly|around|approximately|nearly|almost|~) ?)?"
)
_PART_OF_MORE = re.compile(rf"({_SIGN}|[\^√]|\w\(|\d ?(-|–|to)|% of|\d[^\d,.]{{0,20}} (at|each))[ (]*$")
_CONVERTIBLE = re.compile(r"\b(minute|hour|day|week|month|quarter|year|annual|cent)(?:s|ly)?\b")
_FACTORS = (3, 4, 7, 12, 24, 30, 52, 60, 100, 365)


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


def written_out(
    statement: str, earlier: Sequence[Mention], result: Mention, following: Sequence[Mention]
) -> Working | None:
    def gap(left: Mention, right: Mention) -> str:
        return statement[left.end : right.start] if right.start - left.end <= _LONGEST_GAP else "."

    equals = _EQUALS.fullmatch(gap(earlier[-1], result)) if earlier else None
    if not equals or any(_operator_between(result, gap(result, each)) for each in following):
        return None
    operands, signs = [earlier[-1]], [equals["close"]]
    for operand in reversed(earlier[:-1]):
        if not (sign := _operator_between(operand, gap(operand, operands[0]))):
            break
        operands, signs = [operand, *operands], [sign, *signs]
    opening = "(" * ("".join(signs).count(")") - "".join(signs).count("("))
    exact = opening + "".join(f"({each.number.value}){sign}" for each, sign in zip(operands, signs, strict=True))
    is_a_division = "/" in operands[0].text and (equals["sign"] or result.is_percent)
    if (len(operands) < 2 and not is_a_division) or (value := calculate(exact)) is None:
        return None
    expression = opening + "".join(each.text + sign for each, sign in zip(operands, signs, strict=True))
    roughly = bool(equals["roughly"]) or equals["sign"] == "≈"
    for reading in _readings(value, operands, signs, result):
        if _rounds_to(reading, result, roughly=roughly):
            return Working(expression, reading, operands)
    # "5% of 200 users is $100 a month" is no sum, so a verb convicts only a figure of the kind that it would give.
    is_of_its_kind = any(each.currency for each in operands) == bool(result.currency) and not (
        result.in_words or result.is_percent
    )
    is_a_sum = equals["sign"] or (is_of_its_kind and equals["is"] and " - " not in expression)
    adds_a_share = len(operands) > 2 and any(
        each.is_percent and "+" in sign for each, sign in zip(operands[1:], signs, strict=False)
    )
    is_whole = not _PART_OF_MORE.search(statement[: operands[0].start][-_LONGEST_GAP:])
    # "$900 plus food at $10 a day" leaves out for how long.
    is_whole &= not (equals["unit"] and _PLUS_A_NAMED_COST.search(statement, operands[0].end, result.start))
    around = statement[operands[0].start : result.end + _LONGEST_GAP]
    if is_whole and is_a_sum and not adds_a_share and not _may_convert_units(value, result, around):
        return Working(expression, _readings(value, operands, signs, result)[0], operands, right=False)
    return None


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
    operands = own + [each for each in supplied if is_uneven and each.number.value]

    def gives(value: Fraction) -> bool:
        return value == result.number.value or (is_uneven and _rounds_to(value, result, roughly=False))

    for first, second in permutations(operands, 2):
        for sign, operation in _OPERATIONS.items():
            value = operation(first.number.value, second.number.value)
            if _fits(first, sign, second, result) and gives(value):
                return Working(f"{first.text} {sign} {second.text}", value, [first, second])
    for chosen in permutations(own, 3):
        if gives(value := Fraction(prod(each.number.value for each in chosen))):
            return Working(" × ".join(each.text for each in chosen), value, chosen)
    return None


def _operator_between(left: Mention, gap: str) -> str | None:
    if left.is_percent and _SHARE_OF.fullmatch(gap):
        return " × "
    if left.currency and _PLUS_A_NAMED_COST.fullmatch(gap):
        return " + "
    if found := _BETWEEN_OPERANDS.fullmatch(gap):
        sign = _SPELLINGS.get(found["sign"], found["sign"]).translate(str.maketrans("*·÷−", "××/-"))
        return f"{found['close']} {sign} {found['open']}"
    return None


def _readings(value: Fraction, operands: Sequence[Mention], signs: Sequence[str], result: Mention) -> list[Fraction]:
    """What the writer may have meant, the likeliest first."""
    base, last = operands[0], operands[-1]
    if len(operands) == 2 and last.is_percent and not base.is_percent and signs[0].strip() in ("+", "-"):
        return [base.number.value * _OPERATIONS[signs[0].strip()](Fraction(1), last.number.value)]
    return [value, value / 100] if result.is_percent else [value]


def _may_convert_units(value: Fraction, result: Mention, around: str) -> bool:
    """As in 2 hours + 30 minutes, or $10 a month times 2 years."""
    units, claimed = set(_CONVERTIBLE.findall(around)), result.number.value
    is_a_factor_off = any(claimed in (value * factor, value / factor) for factor in _FACTORS)
    return len(units) > 1 or (is_a_factor_off and bool(units - {"month"}))


def _fits(first: Mention, sign: str, second: Mention, result: Mention) -> bool:
    """Dollars are not added to months."""
    kinds = [(each.currency, each.is_percent) for each in (first, second, result)]
    if sign in "+-":
        return kinds[0] == kinds[1] == kinds[2]
    return not result.currency or bool(first.currency) or (sign == "×" and bool(second.currency))


def _rounds_to(value: Fraction, result: Mention, *, roughly: bool) -> bool:
    claimed = result.number.value
    place = Fraction(1, 100 if result.is_percent else 1)
    if not result.is_percent and not result.text[-1].isdigit():
        # 1.2 million is given to the nearest 100,000.
        place = Fraction(10) ** (len(str(abs(int(claimed)))) - max(significant_digits(result), 2))
    while (claimed / place).denominator > 1 and place > Fraction(1, 10**9):
        place /= 10
    gap, digits = abs(value - claimed), len(str(abs(int(claimed))))
    if significant_digits(result) >= 2 and value.denominator > 1 and claimed.denominator == 1:
        # 1,666.67 may be given as 1,700.
        roughly = roughly or round(value, significant_digits(result) - digits) == claimed
    return gap == 0 or ((value / place).denominator > 1 and gap < place) or (roughly and gap <= abs(value) / 10)
