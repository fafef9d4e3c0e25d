"""A value with the words around it, which may say which way it goes and whose it is."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from counterpanel_engine import text
from counterpanel_engine.equivalence import directions
from counterpanel_engine.equivalence.directions import PAYS, SIGNED, Direction, directions_in
from counterpanel_engine.equivalence.problems import Problem, content_of
from counterpanel_engine.equivalence.verdicts import DIFFERENT, SAME, UNSURE, Equivalence

# "After the increase it costs $66" and "it rises to $66" give a level, not a change.
_BACKGROUND = re.compile(
    r"\b(?:after|before|despite|including) (?:\w+ ){0,2}?\w+(?=,| is| are| was|$)|\w+ to \W*$"
    r"|\b(?:reduced|increased) (?:price|cost|amount|total|rent|salary)\b",
    re.IGNORECASE,
)
# Where a word can give a number its sense: "an outflow of 5", "slid by 5", or alone before it.
_BEFORE_A_NUMBER = re.compile(
    rf"(?:\ban? (?:\w+ )?(\w+) of|(\w+) by|^\W*((?:(?![{text.UNSPACED}])[^\W\d])+)) [^\w=]*$", re.IGNORECASE
)
_NEUTRAL = frozenset(
    content_of(
        """sum cost price value count number average mean maximum minimum balance difference distance length height
        width depth area volume weight mass speed rate time age score grade chance probability temperature capacity
        share given"""
    )
)
# The A of "Plan A" is no article, so it goes by another name.
_LABEL_A = re.compile(r"(?<=\w )A\b|^A(?= (?:is|has|owes|costs|wins)\b)")
_A = "alpha"
_PRONOUNS = frozenset(content_of("i we you he she they me us him her them my our your his their"))
_PIVOT = re.compile(rf"\b(?:than|compared|owes?|beats?|{PAYS})\b", re.IGNORECASE)
_COPULA = re.compile(r"\b(?:is|are|was|were|has|have|costs?)\b")


@dataclass(frozen=True)
class Statement:
    lead: str
    value: str
    rest: str
    problem: Problem

    def __str__(self) -> str:
        """The value alone, unless the words are a part of the answer."""
        return text.one_line(f"{self.lead}{self.value}{self.rest}") if self.is_pointed else self.value

    @cached_property
    def directions(self) -> frozenset[Direction]:
        if not self.lead and not self.rest:
            return frozenset()
        lead, rest = (_BACKGROUND.sub(" ", each) for each in (self.lead, self.rest))
        known = directions_in(lead) | directions_in(rest) | directions_in(lead + rest)
        return known or frozenset(Direction(word, 1) for word in self._unknown_senses(lead))

    def _unknown_senses(self, lead: str) -> list[str]:
        """No list has every word for a direction, so a strange one in such a place is an axis of its own."""
        if re.search("(?i)multipl|divid", lead):
            return []
        if self.problem.asks_which_way:
            suspects = content_of(lead)[-1:]
        else:
            suspects = content_of(" ".join(found.groups(""))) if (found := _BEFORE_A_NUMBER.search(lead)) else []
        return [word for word in suspects if word not in self.problem.words | _NEUTRAL | _PRONOUNS]

    @property
    def is_pointed(self) -> bool:
        return bool(self.directions or (self.problem.asks_which and self.problem.words.intersection(self.parties)))

    @property
    def sign(self) -> int:
        """What a bare number would have to say the same: 1 or -1, or 0 if no sign could."""
        only, *others = self.directions or [Direction("", 0)]
        return only.sign if only.axis in SIGNED and not others else 0

    @cached_property
    def parties(self) -> list[str]:
        """In order, since it matters who owes whom."""
        return _parties(f"{self.lead} {self.rest}")


def compare_statements(
    first: Statement, second: Statement, compare_values: Callable[[str, str], Equivalence]
) -> Equivalence:
    """At least one of them is pointed."""
    if not first.is_pointed:
        first, second = second, first
    verdict = compare_values(first.value, second.value)
    if not second.is_pointed:
        return _against_a_bare_value(first, second, verdict, compare_values)
    if first.sign and second.sign and {each.axis for each in first.directions} == {e.axis for e in second.directions}:
        ours, theirs = set(first.parties) - _PRONOUNS, set(second.parties) - _PRONOUNS
        is_of_one_thing = ours == theirs or (not first.problem.asks_which and (ours < theirs or theirs < ours))
        # "A loss of -200" may be a loss or a profit.
        if not is_of_one_thing or any(each.sign < 0 and is_negative(each.value) for each in (first, second)):
            return UNSURE
        return verdict if first.sign == second.sign else compare_values(negated(first.value), second.value)
    if verdict is not SAME or not _have_the_same_parties(first, second):
        return DIFFERENT if verdict is DIFFERENT and first.directions == second.directions else UNSURE
    if first.directions == second.directions:
        return SAME
    return DIFFERENT if first.directions == {each.opposite for each in second.directions} else UNSURE


def _have_the_same_parties(first: Statement, second: Statement) -> bool:
    """Then "We are $5 over budget" is "$5 over budget", but "We owe Bob $5" is not "Bob owes $5"."""
    shorter, longer = sorted((first.parties, second.parties), key=len)
    may_go_unsaid = all(each.axis != "owing" for each in first.directions) and _PRONOUNS.isdisjoint(shorter)
    return shorter == longer or (may_go_unsaid and longer[0] in _PRONOUNS and shorter == longer[1:])


def is_negative(value: str) -> bool:
    return bool(re.match(r"[^\w(]{0,2}[-−–]|minus |negative |[$€£]?\([$€£]?[\d,.]+\)$", value))


def negated(value: str) -> str:
    return re.sub(r"[-−–]|minus |negative |[()]", "", value, count=2) if is_negative(value) else f"-{value.lstrip('+')}"


def _against_a_bare_value(
    pointed: Statement, bare: Statement, verdict: Equivalence, compare_values: Callable[[str, str], Equivalence]
) -> Equivalence:
    """A bare value goes the way that the problem asks about. If that names none, only a minus sign tells."""
    problem = pointed.problem
    if pointed.directions and pointed.directions <= problem.directions and not problem.asks_which:
        return verdict if pointed.sign or verdict is not SAME or _are_as_asked(pointed) else UNSURE
    if not pointed.sign:
        return UNSURE if verdict is SAME or is_negative(bare.value) else verdict
    is_turned = {each.opposite for each in pointed.directions} <= problem.directions or pointed.sign < 0
    signed = compare_values(negated(pointed.value), bare.value) if is_turned else verdict
    if signed is SAME and is_negative(bare.value) and not pointed.directions <= problem.directions:
        return SAME
    return UNSURE if SAME in (signed, verdict) or UNSURE in (signed, verdict) else DIFFERENT


def _are_as_asked(statement: Statement) -> bool:
    """To "How much older is Ann than Bob?", "Bob is 3 years older" is no answer."""
    problem = statement.problem
    question = re.split(r", (?=how|what)", problem.asking)[-1]
    first, *others = (set(_parties(each)) for each in _PIVOT.split(question, maxsplit=1))
    subject, *verb = _COPULA.split(_PIVOT.split(statement.lead)[0], maxsplit=1)
    # Where the verb is not known, the subject is the first word and any name.
    named = _parties(subject)[: None if verb else 1] + _parties(" ".join(re.findall(r" [A-Z]\w*", subject)))
    strangers = set(named) - first - _PRONOUNS
    if first & _PRONOUNS:
        return not strangers.intersection(*others or [set()])
    return not any(word in problem.words or word == _A or len(word) == 1 for word in strangers)


def _parties(passage: str) -> list[str]:
    return content_of(directions.pattern().sub(" ", _LABEL_A.sub(_A, passage.strip())))
