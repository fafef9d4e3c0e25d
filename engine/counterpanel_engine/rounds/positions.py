"""Positions as entries of one list, so that code can count them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel

from counterpanel_engine import text
from counterpanel_engine.forms.leaves import Choice

ANOTHER = "another"
_STANCE = re.compile(r"(yes|no)(?:[,.:;!]| [-–—]|$)(?! *(?:but|if|only|unless|though)\b)", re.IGNORECASE)
_SMALL_WORDS = frozenset(["the", "you", "we", "i", "should", "think", "believe", "that", "is", "are", "really"])


class Count(BaseModel):
    position: str
    holders: list[str]
    """Their letters."""


class Positions:
    """The user's options or, without any, the distinct answers given so far."""

    def __init__(self, options: Sequence[str]) -> None:
        self._known = list(options)
        self._joined: dict[str, str] = {}
        self.are_options = bool(options)

    def place(self, answer: str) -> str:
        answer = self._joined.get(answer, answer)
        for known in self._known:
            if text.wording(known) == text.wording(answer) or (not self.are_options and _is_one_view(known, answer)):
                return known
        self._known.append(answer)
        return answer

    def join(self, kept: str, other: str) -> None:
        """Counts the other as the same position from now on."""
        if kept != other and {kept, other} <= set(self._known):
            self._known.remove(other)
            self._joined[other] = kept

    def wordings_of(self, position: str) -> list[str]:
        return [position, *(other for other, kept in self._joined.items() if kept == position)]

    def choice(self) -> Choice:
        return Choice.of(self._known if self.are_options else [*self._known, ANOTHER])

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)


def are_opposed(first: str, second: str) -> bool:
    return {_stance(first), _stance(second)} == {"yes", "no"}


def _stance(answer: str) -> str | None:
    return found[1].lower() if (found := _STANCE.match(answer)) else None


def _is_one_view(first: str, second: str) -> bool:
    """Where code can tell: both open with the same yes or no, or they differ only in small words."""
    if _stance(first) and _stance(second):
        return not are_opposed(first, second)
    ours, theirs = ([word.strip(".,;!") for word in text.wording(each).split()] for each in (first, second))
    return [word for word in ours if word not in _SMALL_WORDS] == [word for word in theirs if word not in _SMALL_WORDS]


def tally(held: Mapping[str, str]) -> list[Count]:
    """Counts positions by holder's letter, the most held first."""
    counts = [
        Count(position=position, holders=[holder for holder in held if held[holder] == position])
        for position in dict.fromkeys(held.values())
    ]
    return sorted(counts, key=lambda count: -len(count.holders))


def is_unanimous(counts: Sequence[Count]) -> bool:
    return len(counts) == 1 and len(counts[0].holders) > 1


def has_majority(counts: Sequence[Count]) -> bool:
    return bool(counts) and 2 * len(counts[0].holders) > sum(len(each.holders) for each in counts)


def tally_lines(counts: Sequence[Count]) -> list[str]:
    return [f"{len(count.holders)} for “{count.position}”" for count in counts]
