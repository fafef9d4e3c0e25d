"""Rewrites the user's words into the case that a model translates, so that it has nothing to convert or overlook."""

import re

from counterpanel_engine.figures.arithmetic import shown
from counterpanel_engine.figures.formulas import UNKNOWN
from counterpanel_engine.material.sections import Passage
from counterpanel_engine.protocols.check import cues
from counterpanel_engine.protocols.check.givens import CLAUSE_BREAK, HOURS_AND_MINUTES, Given, givens_in, stem, stems

_RATE = re.compile(r"\d(?: \w+)?(?: (?:an?|per|each|every) |/)([^\W\d]+)")
_REFERS_BACK = re.compile(r"(it|that|which|this|they|he|she|at|for|of)\b|\W*$", re.IGNORECASE)


def with_gaps_marked(case: str) -> str:
    """A gap is spelled one way. "A few nights" is one if something is priced by the night."""
    for each in reversed([each for each in _givens(case) if each.value is None]):
        case = f"{case[: each.start]}{UNKNOWN}{case[each.end :]}"
    rated = {stem(each.lower()) for each in _RATE.findall(case)}
    vague = re.compile(rf"{cues.pattern('vague').pattern}(?= (?P<noun>\w+s)\b)", re.IGNORECASE)
    return vague.sub(lambda each: f"an {UNKNOWN} number of" if stem(each["noun"].lower()) in rated else each[0], case)


def with_unpriced_marked(case: str) -> str:
    """Small models pass over a cost that has no figure beside it."""
    givens = _givens(case)
    priced = [each for each in givens if each.currency]
    breaks = list(CLAUSE_BREAK.finditer(case))
    for start, closing in reversed(list(zip([0, *(each.end() for each in breaks)], breaks, strict=False))):
        clause, end = case[start : closing.start()], closing.start()
        cost = cues.pattern("charged").search(clause)
        is_waived = cues.found("waived", clause) or cues.found("negation", clause.replace("not included", ""))
        if not cost or is_waived or closing[0].startswith("?") or any(start <= each.start < end for each in givens):
            continue
        is_priced_next = any(each.clause[0] == closing.end() and _REFERS_BACK.match(each.before) for each in priced)
        named = stems(cost[0])
        if not (is_priced_next or any(named <= stems(each.phrase) for each in priced)):
            case = f"{case[:end]} (its cost is {UNKNOWN}){case[end:]}"
    return case


def in_one_unit(case: str, unit: Given) -> str:
    """With hours as minutes, or tonnes as kilograms."""
    for each in reversed(_givens(case)):
        scale = each.scale_to(unit)
        if each.value and scale and each.noun and (scale != 1 or HOURS_AND_MINUTES.match(case, each.start)):
            rest = case[each.end :].partition(each.noun)[2]
            case = f"{case[: each.start]}{shown(each.value * scale)} {unit.noun}{rest}"
    return case


def _givens(case: str) -> list[Given]:
    return givens_in([Passage("", case)])
