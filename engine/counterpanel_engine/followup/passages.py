"""Chooses the few passages of a run's record and files that bear on a question. A slow machine reads every word."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from counterpanel_engine import text
from counterpanel_engine.domain.run import Run
from counterpanel_engine.domain.scenario import Input
from counterpanel_engine.material import relevance
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.sections import Passage, clipped
from counterpanel_engine.material.sources import QUESTION
from counterpanel_engine.protocols.check.result import CheckResult
from counterpanel_engine.whatif.report import value_of

RECORD = "this run's record"
_LONGEST = 350
_SHARE_FOR_THE_OUTCOME, _SHARE_FOR_THE_USER, _SHARE_FOR_OPINIONS = 0.5, 0.7, 0.6
_ALIKE = 0.55
_CONCLUSIONS = ("answer", "conclusion", "recommendation")
_MOST_LINES = 50_000


@dataclass(frozen=True)
class Reading:
    outcome: list[Passage]
    from_the_user: list[Passage]
    from_the_report: list[Passage]


def chosen(question: str, outcome: Sequence[str], report: Sequence[str], own: Sequence[Passage], room: int) -> Reading:
    """`outcome` is read whatever is asked, since "why?" shares a word with nothing. `room` is in characters."""
    taken = _Taken(room)
    leading = taken.some_of(_distinct(Passage(RECORD, each) for each in outcome), _SHARE_FOR_THE_OUTCOME)
    # The seats' many words must not crowd out the user's few.
    theirs = taken.some_of(_ranked(own, question), _SHARE_FOR_THE_USER)
    statements = (Passage(RECORD, each) for each in report if "?" not in each)
    return Reading(leading, theirs, taken.some_of(_ranked(statements, question), _SHARE_FOR_OPINIONS))


def outcome_of(run: Run) -> list[str]:
    """What code worked out comes before what a model concluded."""
    result = getattr(run, "result", None)
    flaws = result.flaws if isinstance(result, CheckResult) else []
    nearest = [each for each in run.what_if.ranked if each.turns_a_test][:1] if run.what_if else []
    return [
        *[f"The verdict is {run.verdict}."] * bool(run.verdict),
        *(line for each in flaws for line in (each.text, each.working) if line),
        *(break_even_of(each) for each in nearest),
        *(f"{name.capitalize()}: {line}" for name in _CONCLUSIONS for line in run.main_points.get(name, ())),
    ]


def break_even_of(each: Input) -> str:
    return f"{each.label} is now {value_of(each)}. {each.turning}"


def passages_of(question: str, files: Sequence[Attachment]) -> list[Passage]:
    """A table's row has its headings beside its cells, so that it can stand alone."""
    found = [Passage(QUESTION, each) for each in text.sentences(question) if len(question) > _LONGEST]
    for contents in (file.contents for file in files):
        found += [
            Passage(contents.where(at), each) for at in contents.prose() for each in text.sentences(contents.lines[at])
        ]
        for table in contents.tables:
            for row in [*map(table.row, range(min(len(table), _MOST_LINES))), *table.asides]:
                cells = row.text.split(" | ")
                is_full = len(cells) == len(table.columns) > 2
                headed = "; ".join(f"{name}: {each}" for name, each in zip(table.columns, cells, strict=False) if each)
                found.append(Passage(row.where, headed if is_full else row.text))
    return found[:_MOST_LINES]


def _distinct(passages: Iterable[Passage]) -> Iterator[Passage]:
    seen = set()
    for each in passages:
        words = clipped(text.one_line(each.text), _LONGEST)
        if any(map(str.isalnum, words)) and words not in seen:
            seen.add(words)
            yield Passage(each.where, words)


def _ranked(passages: Iterable[Passage], question: str) -> list[Passage]:
    """Those that share a word with the question. If none does, all in their own order."""
    every = list(_distinct(passages))
    scores = relevance.scores([each.text for each in every], question)
    # Unless length counted against it, a long passage would always share more words.
    order = sorted(range(len(every)), key=lambda at: -scores[at] / len(every[at].text) ** 0.25)
    return [every[at] for at in order if scores[at] or not any(scores)]


class _Taken:
    def __init__(self, room: int) -> None:
        self._room = room
        self._said: list[set[str]] = []

    def some_of(self, passages: Iterable[Passage], share: float) -> list[Passage]:
        """As many as fit in that share of the room that is left. A report says one thing in many ways."""
        taken, floor = [], self._room * (1 - share)
        for each in (each for each in passages if self._room - len(each.text) >= floor):
            terms = set(relevance.terms_of(each.text))
            if each.where != RECORD or not any(len(terms & said) > _ALIKE * len(terms) for said in self._said):
                self._room -= len(each.text)
                self._said.append(terms)
                taken.append(each)
        return taken
