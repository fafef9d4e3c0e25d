"""Tries each way of reading two answers, from the narrowest to the loosest."""

import re

from counterpanel_engine.equivalence.expressions import read_expression
from counterpanel_engine.equivalence.groups import Group, read_group, unbulleted
from counterpanel_engine.equivalence.markup import plain
from counterpanel_engine.equivalence.members import LISTS, compare_groups
from counterpanel_engine.equivalence.problems import Problem
from counterpanel_engine.equivalence.strings import STRING, compare_words, read_string
from counterpanel_engine.equivalence.values import NAMED, as_interval, compare_values
from counterpanel_engine.equivalence.verdicts import DIFFERENT, SAME, UNSURE, Equivalence, Shape, same_if

LONGEST = 20_000
_LONGEST_MARKUP = 4000
_DEEPEST = 12
# In characters read. It bounds the matching of sets within sets.
_BUDGET = 150_000
_COST_OF_EVALUATING = 40
_HOLDS_STRINGS = re.compile(rf"(?:^|[(\[{{,:]|\band)\s?{STRING.pattern}")
_PYTHON_VALUE = re.compile(r"True|False|None|[-+]?[\d.]+(?:e[-+]?\d+)?|[(\[{].*", re.DOTALL)


def readable(answer: str) -> str:
    """Plain text, unless that would change what a Python string holds."""
    answer = unbulleted(answer).strip()
    if len(answer) > _LONGEST_MARKUP or _HOLDS_STRINGS.search(answer.strip("`")) or answer.startswith(("'", '"')):
        return answer.strip("`").removesuffix(".")
    return plain(answer)


def _has_odd_spacing(answer: str) -> bool:
    """Which may be the point of a program's output, though never of LaTeX."""
    return bool(re.search(r"\s\s|[\t\n]", answer)) and not re.search(r"[\\$]", answer)


class Comparison:
    """One comparison of two answers, with its budget."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._left = _BUDGET
        self._depth = 0

    def answers(self, a: str, b: str, shape: Shape | None) -> Equivalence:
        if not a or not b:
            return UNSURE
        if a == b:
            return SAME
        self._left -= len(a) + len(b) + 10
        if self._left < 0 or self._depth >= _DEEPEST:
            return UNSURE
        self._depth += 1
        verdict = self._read(a, b, shape)
        self._depth -= 1
        return verdict

    def _read(self, raw_a: str, raw_b: str, shape: Shape | None) -> Equivalence:
        a, b = readable(raw_a), readable(raw_b)
        if STRING.fullmatch(a) or STRING.fullmatch(b):
            # Without a shape, the bare side may be a program's output, to be taken as it stands.
            sides = [side if shape or STRING.fullmatch(side) else raw for side, raw in ((a, raw_a), (b, raw_b))]
            return self._strings(sides[0], sides[1], shape)
        spacing_counts = shape is None and any(map(_has_odd_spacing, (raw_a, raw_b)))
        if not a or not b or any(re.match(r"""['"][^\n]*\n""", side) for side in (a, b)):
            return UNSURE
        if a == b and not spacing_counts:
            return SAME
        first, second = read_group(a), read_group(b)
        if shape in LISTS and first and second and compare_groups(first, second, shape, self.answers) is SAME:
            return SAME
        if not (first and second) and re.search(r"[(^|√]|sin|cos|tan|ln|log", a + b):
            self._left -= _COST_OF_EVALUATING * (len(a) + len(b))
        if (verdict := compare_values(a, b, shape, self._problem)) is not None:
            return verdict
        if (verdict := self._named(a, b, shape)) is not None:
            return verdict
        if shape in LISTS and (first or second):
            first, second = first or Group("", (a,)), second or Group("", (b,))
        verdict = compare_groups(first, second, shape, self.answers) if first and second else UNSURE
        if verdict is not UNSURE or spacing_counts or _HOLDS_STRINGS.search(a) or _HOLDS_STRINGS.search(b):
            return verdict
        return compare_words(a, b, any_case=shape is not None)

    def _strings(self, a: str, b: str, shape: Shape | None) -> Equivalence:
        first, second = read_string(a), read_string(b)
        loose = shape is not None
        if first is not None and second is not None:
            nearly = loose and str(first).lower().split() == str(second).lower().split()
            return UNSURE if nearly and first != second else same_if(first == second)
        content, bare = (first, b) if first is not None else (second, a)
        if not isinstance(content, str) or STRING.fullmatch(bare):
            return UNSURE
        if _PYTHON_VALUE.fullmatch(bare):
            return UNSURE if loose else DIFFERENT
        if content == bare != "":
            return SAME
        return compare_words(content.removesuffix("."), bare, any_case=True) if loose else UNSURE

    def _named(self, a: str, b: str, shape: Shape | None) -> Equivalence | None:
        """Where a side only names its value, as in x = 5 or x ∈ [1, 2], or is an inequality that an interval states."""
        first, second = (NAMED.fullmatch(as_interval(side) or side) for side in (a, b))
        if first and second and first["name"].replace(" ", "") != second["name"].replace(" ", ""):
            return None
        if not first and not second:
            return None
        values = (first["value"] if first else a, second["value"] if second else b)
        if any(re.search("[=<>]", value) for value in values):
            return None
        links = {side["link"] for side in (first, second) if side}
        if "∈" in links:
            return self.answers(*values, None) if len(links) == 1 and all(v[0] in "([{" for v in values) else UNSURE
        # y = x is a line, and x alone is not.
        lone = None if first and second else first or second
        if lone and "(" not in lone["name"] and (tree := read_expression(lone["value"])) and tree.variables():
            return UNSURE
        # The values of one unknown come in any order.
        solutions = first and second and "(" not in first["name"] and not any(v[0] in "([" for v in values)
        return self.answers(*values, "set" if solutions and shape is None and ", " in values[0] + values[1] else shape)
