"""The units and periods that stand beside a number in prose."""

import re
from fractions import Fraction

from counterpanel_engine.equivalence.units import Unit, look_up, standard_spelling

PERIODS = {
    "hour": Fraction(1, 24),
    "day": Fraction(1),
    "week": Fraction(7),
    "fortnight": Fraction(14),
    "month": Fraction(364, 12),
    "quarter": Fraction(91),
    "year": Fraction(364),
}
"""In days, such that a year has 12 months and 52 weeks, as people reckon."""
_ADVERBS = {
    "hour": "hourly",
    "day": "daily",
    "week": "weekly",
    "month": "monthly|pcm|MRR",
    "quarter": "quarterly",
    "year": r"yearly|annual(?:ly)?|per annum|p\.a|ARR",
}
_PER = re.compile(rf" ?(?:/ ?|(?:\w+ )?(?:an?|per|each|every) )({'|'.join(PERIODS)}|mo|yr|wk|hr)\b", re.IGNORECASE)
_SHORT = {"mo": "month", "yr": "year", "wk": "week", "hr": "hour"}
# pint knows these as units, but in a plan they are things.
_THINGS = frozenset(
    ["unit", "unite", "point", "pt", "count", "bag", "box", "drop", "link", "rod", "chain", "hand", "in"]
)


def period_after(after: str, before: str = "") -> str | None:
    """The period of a rate, from the words on each side of its number."""
    if found := _PER.match(after):
        return _SHORT.get(found[1].lower(), found[1].lower())
    near = " ".join([*before.split()[-4:], *after.split()[:1]])
    return next((period for period, words in _ADVERBS.items() if re.search(rf"\b({words})\b", near, re.I)), None)


def measure_named(word: str) -> Unit | None:
    if word.lower().removesuffix("s") in _THINGS:
        return None
    unit = look_up(standard_spelling(word))
    return unit if unit and not unit.zero else None
