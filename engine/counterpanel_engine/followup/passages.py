"""Chooses the few passages of a run's record and files that bear on a question. A slow machine reads every word."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from counterpanel_engine import text
from counterpanel_engine.material import relevance
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.sections import Passage, clipped
from counterpanel_engine.material.sources import QUESTION

RECORD = "this run's record"
_LONGEST = 350
_SHARE_FOR_THE_OUTCOME = 0.35
_MOST_LINES = 50_000


@dataclass(frozen=True)
class Reading:
    from_the_record: list[Passage]
    from_the_user: list[Passage]


def chosen(question: str, outcome: Sequence[str], record: Sequence[str], own: Sequence[Passage], room: int) -> Reading:
    """`outcome` comes first whatever is asked, since "why?" shares a word with nothing. `room` is in characters."""
    leading = list(_within(_distinct(Passage(RECORD, each) for each in outcome), room * _SHARE_FOR_THE_OUTCOME))
    others = list(_distinct([*leading, *own, *(Passage(RECORD, each) for each in record)]))[len(leading) :]
    asked = relevance.scores([each.text for each in others], question)
    about = relevance.scores([each.text for each in others], " ".join(outcome))
    # Unless length counted against it, a long passage would always share more words.
    order = sorted(range(len(others)), key=lambda at: (-asked[at] / len(others[at].text) ** 0.25, -about[at]))
    left = room - sum(len(each.text) for each in leading)
    # The seats' many words must not crowd out the user's few.
    theirs = set(_within((others[at] for at in order if others[at].where != RECORD and asked[at]), left / 2))
    left -= sum(len(each.text) for each in theirs)
    rest = (others[at] for at in order if others[at] not in theirs and (asked[at] or not any(asked)))
    kept = theirs | set(_within(rest, left))
    in_order = [each for each in others if each in kept]
    return Reading(leading + [e for e in in_order if e.where == RECORD], [e for e in in_order if e.where != RECORD])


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


def _within(passages: Iterable[Passage], room: float) -> Iterator[Passage]:
    for each in passages:
        if len(each.text) <= room:
            room -= len(each.text)
            yield each
