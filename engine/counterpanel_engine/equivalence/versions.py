"""Versions and section numbers, which look like decimals: 3.10 comes after 3.9, and is not 3.1."""

import re

from counterpanel_engine.equivalence.problems import FILLERS, VERSION, Problem
from counterpanel_engine.equivalence.quantities import read_quantity
from counterpanel_engine.equivalence.verdicts import DIFFERENT, SAME, UNSURE, Equivalence, Shape

_DOTTED = r"\d{1,9}(?:\.\d{1,9}){1,4}"
_LABELLED = re.compile(rf"(?:(?P<name>[^\W\d]+ )??(?P<label>(?i:{VERSION}) |v|§ ?)?)(?P<number>{_DOTTED})\.?")


def version_in(lead: str, value: str) -> str | None:
    """The value with the word that makes it a version, if one stands before it."""
    if not re.fullmatch(_DOTTED, value):
        return None
    if re.search(rf"(?i:{VERSION})(?: number)?(?: is| was|:)? ?$|§ ?$", lead):
        return f"version {value}"
    name = re.search(r"\b[a-z]?[A-Z][^\W\d]+ $", lead)
    return name[0] + value if name and name[0].strip().lower() not in FILLERS else None


def compare_versions(a: str, b: str, shape: Shape | None, problem: Problem) -> Equivalence | None:
    """None unless both are dotted numbers, and something says that they may be no decimals."""
    first, second = _LABELLED.fullmatch(a), _LABELLED.fullmatch(b)
    if not first or not second:
        return None
    names = [each["name"] for each in (first, second) if each["name"]]
    if names and (
        any(name.islower() or name.strip().lower() in FILLERS for name in names) or all(map(read_quantity, (a, b)))
    ):
        return None
    is_certain = bool(first["label"] or second["label"] or problem.asks_for_a_version)
    if not (is_certain or names or shape == "text" or problem.may_ask_for_a_version):
        return None
    if first["number"] == second["number"]:
        # A name may as well be a word that changes the number, unless the problem has it.
        is_known = len(set(names)) == 1 and (len(names) == 2 or problem.has(names[0]))
        return SAME if not names or is_known else UNSURE
    ours, theirs = (re.sub(r"(\.0+)+$", "", each["number"]) for each in (first, second))
    if is_certain:
        return UNSURE if ours == theirs else DIFFERENT
    return UNSURE if names or (ours != theirs and ours.rstrip("0") == theirs.rstrip("0")) else None
