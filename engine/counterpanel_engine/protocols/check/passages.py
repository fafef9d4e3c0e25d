"""What code cannot settle is put to the user as a question, with the passage that bears on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import Field

from counterpanel_engine import text
from counterpanel_engine.forms.composites import Listing
from counterpanel_engine.forms.contract import Contract, Form
from counterpanel_engine.forms.leaves import Choice, Line
from counterpanel_engine.material import relevance
from counterpanel_engine.material.sections import Passage
from counterpanel_engine.protocols.check import cues
from counterpanel_engine.protocols.check.result import Finding
from counterpanel_engine.rounds import prompts
from counterpanel_resources import load

ADMITTED = "You say that this is not known. Could the answer change your decision?"
_MOST_CHARS = 1800
"""Of a document's passages in one prompt."""
_SHORTEST_PASSAGE, _LONGEST_HEADING = 6, 10
_MOST_OF_A_KIND, _MOST_PASSAGES = 2, 3
_RULE_WEIGHT = 1.5
_OF_THE_EXAMPLE = re.compile(r"\b(?:900|club|mailing|concert|tickets?)\b")
"""Words of the first case in gap_examples.jinja, which must change with it."""
_WORKS_ALONE = re.compile(r"client|customer|freelanc|consult|self-employ|for myself|my own (business|firm)", re.I)
"""What makes the second case's question a fair one."""


def unsafe_premises(sentences: Sequence[Passage]) -> Iterator[Finding]:
    premise = re.compile(rf"{cues.pattern('reason', 'belief').pattern}.*{cues.pattern('absolute').pattern}", re.I)
    # "My rule is that savings never drop below $500" states no belief.
    beliefs = [each for each in sentences if not cues.found("never_past", each.text)]
    for each in [each for each in beliefs if premise.search(each.text)][:_MOST_OF_A_KIND]:
        asked = "Your plan treats this as certain. What happens to you if it turns out to be false?"
        yield Finding(kind="false_premise", status="open", text=asked, quote=each.text, where=each.where)


def admitted_gaps(sentences: Sequence[Passage]) -> Iterator[Finding]:
    for each in [each for each in sentences if cues.found("not_known", each.text)][:_MOST_OF_A_KIND]:
        yield Finding(kind="missing_fact", status="open", text=ADMITTED, quote=each.text, where=each.where)


class Governing(Contract):
    passage: int = Field(title="The number of the passage that most directly forbids or allows this")


@dataclass(frozen=True)
class DocumentLookup:
    """A model picks a passage. Code adds those that best fit the plan, as a lawyer would word it."""

    question: str
    passages: Sequence[Passage]

    @classmethod
    def of(cls, question: str, sentences: Sequence[Passage]) -> "DocumentLookup | None":
        """None unless the user relies on a document that lays down rules."""
        passages = [each for each in sentences if _could_rule(each.text)]
        binding = sum(bool(re.search(r"\b(shall|must|may not|agrees?|undertakes?)\b", each.text)) for each in passages)
        if not passages or not (cues.found("belief", question) or binding >= 2):
            return None
        kept, room = list[int](), _MOST_CHARS
        for index in _ranked(passages, question):
            if (room := room - len(passages[index].text)) >= 0 or not kept:
                kept.append(index)
        return cls(question, [passages[index] for index in sorted(kept)])

    def task(self) -> str:
        return prompts.render("check/document", question=self.question, passages=self.passages)

    def form(self) -> Form[Governing]:
        numbers = Choice({number: str(number) for number in range(1, len(self.passages) + 1)})
        return Form(Governing, Form.of(Governing, passage=numbers).group, exact=True, translates=True)

    def findings(self, said: Governing | None, by: list[str]) -> Iterator[Finding]:
        chosen = dict.fromkeys([*([said.passage - 1] if said else []), *_ranked(self.passages, self.question)])
        asked = "Does this passage allow what you plan? Read it before you act: code cannot tell."
        for each in (self.passages[index] for index in list(chosen)[:_MOST_PASSAGES]):
            yield Finding(kind="contradiction", status="open", text=asked, quote=each.text, where=each.where, by=by)


def _could_rule(passage: str) -> bool:
    """A heading shares many words with the question, and settles nothing."""
    length = text.length_in_words(passage)
    is_a_heading = length <= _LONGEST_HEADING and passage[-1].isalnum() and not cues.found("rule", passage)
    return length >= _SHORTEST_PASSAGE and not is_a_heading


def _ranked(passages: Sequence[Passage], about: str) -> list[int]:
    texts = [each.text for each in passages]
    legal = [terms for plain, terms in load("legal_words").items() if re.search(rf"\b({plain})\b", about, re.I)]
    scores = map(sum, zip(relevance.scores(texts, about), *[relevance.scores(texts, " ".join(legal))] * 2, strict=True))
    weighed = [
        (score + 1) * _RULE_WEIGHT ** cues.found("rule", each.text) / len(each.text) ** 0.25
        for score, each in zip(scores, passages, strict=True)
    ]
    return sorted(range(len(passages)), key=lambda index: -weighed[index])


class Gaps(Contract):
    questions: list[str] = Field(title="Questions")


@dataclass(frozen=True)
class GapSearch:
    """For a plan with nothing to test: which numbers would a test need?"""

    sentences: Sequence[Passage]
    language: str | None

    examples = "check/gap_examples"

    @property
    def case(self) -> str:
        return " ".join(each.text for each in self.sentences)

    def task(self) -> str:
        return prompts.render("check/gap", case=self.case, language=self.language)

    def form(self) -> Form[Gaps]:
        question = Line(r"/ [^\x00-\x20][^\x00-\x1f?？]{10,200}[?？]\n/", tokens=20)
        group = Form.of(Gaps, questions=Listing.exactly([question] * _MOST_OF_A_KIND)).group
        return Form(Gaps, group, exact=True, translates=True)

    def findings(self, said: Gaps, by: list[str]) -> Iterator[Finding]:
        for asked in (each for each in said.questions if not _is_borrowed(each, self.case)):
            about = self.sentences[relevance.ranked([each.text for each in self.sentences], asked)[0]]
            yield Finding(kind="missing_fact", status="open", text=asked, quote=about.text, where=about.where, by=by)


def _is_borrowed(asked: str, case: str) -> bool:
    """A small model may ask about the prompt's example in place of the user's case."""
    if "agreed to hire you" in asked and not _WORKS_ALONE.search(case):
        return True
    return any(each.removesuffix("s") not in case.lower() for each in _OF_THE_EXAMPLE.findall(asked))
