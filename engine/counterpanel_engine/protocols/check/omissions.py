"""Finds a thing that counts towards a limit but has no figure, which a model's arithmetic is apt to leave out.

Asked what is missing, a small model says "nothing". So it only lists the things, and code sees which has no figure.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import Field

from counterpanel_engine import text
from counterpanel_engine.forms.contract import Contract, Form
from counterpanel_engine.forms.leaves import Line
from counterpanel_engine.protocols.check import cues
from counterpanel_engine.protocols.check.givens import Given, givens_of, stems
from counterpanel_engine.rounds import prompts

_BREAK = re.compile(r"[;:] |, (?:and |but |so )?| (?:and|but|so) (?=(?:I|we|there)\b)")
_STANDS_ALONE = re.compile(r"(an?|the|my|our|his|her|their|some|plus|then|I|we|there)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"(it|that|which|who|this|these|those|they|he|she|at|for|about|say)\b|\W*\d", re.IGNORECASE)
_TOGETHER = re.compile(r"\d.*\b((al)?together|combined|between them|in (all|total))\b")
_NO_ITEM = ("waived", "negation", "refused", "at_most_later")
_SHORTEST_CLAUSE = 5
_THING = "[a-zA-Z][a-zA-Z '-]{1,30}"


class Things(Contract):
    things: str = Field(title="Things")


@dataclass(frozen=True)
class _Part:
    words: str
    has_a_figure: bool
    has_an_amount: bool
    """A figure that could be in the unit of the limit."""
    is_added: bool
    """Its wording, or its place in a list of amounts, says that it comes on top of the rest."""


@dataclass(frozen=True)
class OmissionSearch:
    case: str
    limit: str
    parts: Sequence[_Part]
    """Of the case, without the limit."""

    examples = "check/omission_examples"

    @classmethod
    def of(cls, case: str, limit: str, unit: Given) -> "OmissionSearch | None":
        """None unless some part of the case could name such a thing."""
        parts = [part for each in text.sentences(case) for part in _parts(each, unit) if limit not in part.words]
        return cls(case, limit, parts) if any(each.is_added and not each.has_a_figure for each in parts) else None

    def task(self, method: int) -> str:
        return prompts.render("check/omission", case=self.case, limit=self.limit, method=method)

    def form(self) -> Form[Things]:
        listed = Line(rf"/ {_THING}(, {_THING}){{0,7}}[.]\n/", tokens=25, checked=False)
        return Form(Things, Form.of(Things, things=listed).group, exact=True, translates=True)

    def lacking(self, said: Things) -> str | None:
        """The first of the things for which the case gives no figure."""
        things = [each.strip(" .") for each in said.things.split(",")]
        priced = stems(" ".join(each.words for each in self.parts if each.has_a_figure))
        listed = stems(said.things)
        for at, part in enumerate(self.parts):
            if part.has_a_figure or not part.is_added or self._may_be_priced_after(at, listed):
                continue
            for thing, named in ((each, stems(each.replace("'s", ""))) for each in things):
                if 2 * len(named & stems(part.words)) >= len(named) > 0 and not named & priced:
                    return thing
        return None

    def _may_be_priced_after(self, at: int, named: set[str]) -> bool:
        """As in "We also need a plumber. The quote was $300", where no other thing owns the amount."""
        later = self.parts[at + 1 :]
        if later and later[0].has_a_figure and _REFERS_BACK.match(later[0].words):
            return True
        return any(each.has_an_amount and not stems(each.words) & named for each in later)


def _parts(sentence: str, unit: Given) -> Iterator[_Part]:
    pieces = [""]
    for each in _BREAK.split(sentence):
        # "Food, drinks and taxis" share a figure, and ", which is $40" gives one to what came before.
        is_shared = _TOGETHER.search(each) and not _has_a_figure(pieces[-1])
        is_joined = is_shared or _REFERS_BACK.match(each) or _is_a_bare_name(each) or _is_a_bare_name(pieces[-1])
        pieces[-1:] = [f"{pieces[-1]} {each}"] if is_joined else [pieces[-1], each]
    figures = list(map(_has_a_figure, pieces))
    for piece, has_a_figure in zip(pieces, figures, strict=True):
        is_listed = sum(figures) > 1 and bool(_STANDS_ALONE.match(piece))
        is_waived = "?" in piece or cues.pattern(*_NO_ITEM).search(piece.replace("not included", ""))
        is_added = (is_listed or cues.found("added", piece)) and not is_waived
        yield _Part(piece.strip(), has_a_figure, has_a_figure and _may_be_in(unit, piece), is_added)


def _may_be_in(unit: Given, piece: str) -> bool:
    givens = givens_of(piece)
    return not givens or any(each.scale_to(unit) or re.match(r"\W*\d", each.written) for each in givens)


def _is_a_bare_name(piece: str) -> bool:
    is_short = len(piece.split()) < _SHORTEST_CLAUSE
    return is_short and not (_STANDS_ALONE.match(piece) or _has_a_figure(piece))


def _has_a_figure(piece: str) -> bool:
    return bool(givens_of(piece)) or cues.found("figure_in_words", piece)
