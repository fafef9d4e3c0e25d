"""Rewrites the user's words into the case that a model translates, so that it has nothing to convert or overlook."""

import re
from fractions import Fraction

from counterpanel_engine import text
from counterpanel_engine.figures.arithmetic import shown
from counterpanel_engine.figures.formulas import UNKNOWN
from counterpanel_engine.figures.measures import measure_named
from counterpanel_engine.protocols.check import cues
from counterpanel_engine.protocols.check.givens import (
    CLAUSE_BREAK,
    HOURS_AND_MINUTES,
    KIND_OF_TIME,
    Given,
    givens_of,
    stem,
    stems,
)

_RATE = re.compile(r"\d(?: \w+)?(?: (?:an?|per|each|every) |/)([^\W\d]+)")
_BARE_STEP = re.compile(r"^(\w+) = (\d{1,15}(?:\.\d{1,15})?)$", re.MULTILINE)
_NAMED_AMOUNT = re.compile(rf"^(\w+) = ([\d.]+|{UNKNOWN})$", re.MULTILINE)
_ROUND_TRIP = re.compile(r"(\d ?(?:km|kilomet\w+|miles?|minutes|hours)),? (?:there and back|round[- ]trip)\b")
_REFERS_BACK = re.compile(r"(it|that|which|this|they|he|she|at|for|of)\b|\W*$", re.IGNORECASE)


def with_gaps_marked(case: str, unit: Given) -> str:
    """A gap is spelled one way. "A few nights" is one if something is priced by the night, or nights are limited."""
    for each in reversed([each for each in givens_of(case) if each.value is None]):
        case = f"{case[: each.start]}{UNKNOWN}{case[each.end :]}"
    rated = {stem(each.lower()) for each in _RATE.findall(case)} | stems(unit.noun)
    vague = re.compile(rf"{cues.pattern('vague').pattern}(?= (?:{KIND_OF_TIME} )?(?P<noun>\w+s)\b)", re.IGNORECASE)
    return vague.sub(lambda each: f"an {UNKNOWN} number of" if stem(each["noun"].lower()) in rated else each[0], case)


def with_unpriced_marked(case: str, unit: Given) -> str:
    """Small models pass over a cost or a load that has no figure beside it."""
    if not (unit.currency or (measure_named(unit.noun) and not unit.span)):
        return case
    cue, lacking = ("charged", "cost") if unit.currency else ("loaded", f"number of {unit.noun}")
    givens, waiver = givens_of(case), cues.pattern("waived", "negation", *["wished"] * bool(unit.currency))
    priced = [each for each in givens if each.currency or each.scale_to(unit)]
    breaks = list(CLAUSE_BREAK.finditer(case))
    for start, closing in reversed(list(zip([0, *(each.end() for each in breaks)], breaks, strict=False))):
        clause, end = case[start : closing.start()], closing.start()
        cost = cues.pattern(cue).search(clause)
        is_waived = waiver.search(clause.replace("not included", ""))
        if not cost or is_waived or closing[0].startswith("?") or any(start <= each.start < end for each in givens):
            continue
        is_priced_next = any(each.clause[0] == closing.end() and _REFERS_BACK.match(each.before) for each in priced)
        named = stems(cost[0])
        if not (is_priced_next or any(named <= stems(each.phrase) for each in priced)):
            case = f"{case[:end]} (its {lacking} is {UNKNOWN}){case[end:]}"
    return case


def with_guesses_unknown(arithmetic: str, case: str) -> str:
    """A model that makes up a figure for an item has shown that the item needs one."""
    sentences = {each: bool(givens_of(each)) for each in text.sentences(case)}
    with_figures = stems(" ".join(each for each, has in sentences.items() if has))
    without = stems(" ".join(each for each in sentences if not cues.found("waived", each))) - with_figures
    values = {each.value for each in givens_of(case) if each.value}
    # It may have multiplied in its head.
    known = {0, *values, *(one * other for one in values for other in values)}

    def mended(step: re.Match[str]) -> str:
        is_a_factor = re.search(rf"[*/] ?{step[1]}\b|\b{step[1]} ?[*/]", arithmetic)
        is_a_guess = Fraction(step[2]) not in known and _stems_of_name(step[1]) & without
        return f"{step[1]} = {UNKNOWN}" if is_a_guess and not is_a_factor else step[0]

    return _BARE_STEP.sub(mended, arithmetic)


def with_loans_unknown(arithmetic: str, case: str, unit: Given) -> str:
    """A model may give an item that has no figure the amount of its neighbour, which is then counted twice or lost."""
    amounts = [each for each in givens_of(case) if each.value and each.scale_to(unit)]
    priced = stems(" ".join(each.phrase for each in amounts))
    unpriced = stems(" ".join(each for each in CLAUSE_BREAK.split(case) if not cues.found("figure_in_words", each)))
    steps, mended = dict(_NAMED_AMOUNT.findall(arithmetic)), dict[str, str]()
    for name, amount in _BARE_STEP.findall(arithmetic):
        lenders, named = [each for each in amounts if each.value == Fraction(amount)], _stems_of_name(name)
        if len(lenders) != 1 or cues.found("each", lenders[0].phrase) or not named & (unpriced - priced):
            continue
        owner = stems(lenders[0].phrase)
        owning = [each for each, said in steps.items() if _stems_of_name(each) & owner and said in (amount, UNKNOWN)]
        if owning and not named & owner:
            mended |= {name: UNKNOWN, owning[0]: amount}
    return _NAMED_AMOUNT.sub(lambda step: f"{step[1]} = {mended.get(step[1], step[2])}", arithmetic)


def _stems_of_name(name: str) -> set[str]:
    return stems(name.replace("_", " "))


def with_round_trips_plain(case: str) -> str:
    """Small models double a distance that is already there and back."""
    return _ROUND_TRIP.sub(r"\1 in all", case)


def in_one_unit(case: str, unit: Given) -> str:
    """With hours as minutes, or tonnes as kilograms."""
    for each in reversed(givens_of(case)):
        scale = each.scale_to(unit)
        if each.value and scale and each.noun and (scale != 1 or HOURS_AND_MINUTES.match(case, each.start)):
            rest = each.after_noun + case[each.clause[1] :]
            case = f"{case[: each.start]}{shown(each.value * scale)} {unit.noun}{rest}"
    return case
