"""What stands in for the ruling of a judge that is too small to choose.

After the reports and challenges, such a judge mostly repeats what the person leans to. The same models do better with
short questions and nothing else to read, and can point at a catch in a file that they could not explain.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from pydantic import Field

from counterpanel_engine import text
from counterpanel_engine.domain.protocol import Round
from counterpanel_engine.forms.composites import Entry, Group
from counterpanel_engine.forms.contract import Contract, Form, Restatement, layout
from counterpanel_engine.forms.leaves import Choice
from counterpanel_engine.material.sections import Passage
from counterpanel_engine.material.sources import Material
from counterpanel_engine.protocols.check.steps import Agenda, lookers
from counterpanel_engine.protocols.review.facts import Facts
from counterpanel_engine.protocols.review.opening import has_money
from counterpanel_engine.protocols.review.result import Catch, Opinion
from counterpanel_engine.rounds import prompts
from counterpanel_engine.rounds.seating import Seat, may_stand_in
from counterpanel_engine.rounds.session import Ask, Session
from counterpanel_models.port import Model

OPINIONS, SMALL_PRINT = "Second opinions", "Small print"
_MOST_CATCHES, _SHORTEST_PASSAGE = 7, 4
_MARK = Choice({"catch": "a catch", "harmless": "harmless"})


class Advised(Contract):
    risk: Restatement = Field(title="The most serious risk or duty that you are playing down")
    unchecked: Restatement = Field(title="What you take for granted without having checked")
    affected: Restatement = Field(title="Who else is affected, or must be asked")
    other_course: Restatement = Field(title="A better course than the one that you lean to")
    first_step: Restatement = Field(title="What to do first, before you commit")


class Sifted(Contract):
    marks: dict[str, str]


@dataclass(frozen=True)
class Heard:
    opinions: list[Opinion] = field(default_factory=list)
    small_print: list[Catch] = field(default_factory=list)
    authors: list[Model] = field(default_factory=list)


@dataclass(frozen=True)
class Advisers:
    files: Sequence[str]
    """The names of the attached documents."""
    passages: Sequence[Passage]
    give_opinions: bool

    @classmethod
    def of(cls, agenda: Agenda) -> "Advisers":
        documents = [each for each in agenda.request.attachments if not each.contents.is_tabular]
        material = Material(agenda.request.question, documents)
        passages = list(filter(None, map(material.find, filter(_may_be_a_term, Facts.of(material).attached))))
        # Asked about priced offers, they mix them up and advise the wrong one.
        return cls([each.name for each in documents], passages, not (passages and has_money(agenda)))

    def rounds(self, judge: Seat, models: Sequence[Model]) -> list[Round]:
        note = f"{judge.model.name} is too small to choose for you, so you will get points to weigh, and no ruling."
        return [
            Round(name, [each.seat for each in asks], 0, asks[0].form.group.tokens, note=note)
            for name, asks in self._asks([each for each in models if may_stand_in(each, judge)]).items()
        ]

    def heard(self, judge: Seat, session: Session) -> Heard:
        models = [each for each in session.models if session.may_take(each, judge)] or [judge.model]
        said = {name: session.ask_many(name, asks) for name, asks in self._asks(models).items()}
        opinions = [
            Opinion(seat=each.seat.label, model=each.author.name, **each.value.model_dump())
            for each in said.get(OPINIONS, ())
            if each.value
        ]
        catches = self._catches([each.value for each in said.get(SMALL_PRINT, ()) if each.value])
        return Heard(opinions, catches, [each.author for each in next(iter(said.values())) if each.value])

    def _catches(self, readings: Sequence[Sifted]) -> list[Catch]:
        weights = defaultdict[Passage, float](float)
        for sifted in readings:
            caught = [each for at, each in enumerate(self.passages, 1) if sifted.marks[str(at)] == "catch"]
            for passage in caught:
                # A reader that sees a catch everywhere says little of each.
                weights[passage] += 1 / len(caught)
        # Where the readers cannot tell them apart, a long one with a figure is the likeliest to be a term.
        ranked = sorted(weights, key=lambda e: (weights[e], _has_a_figure(e.text), len(e.text)), reverse=True)
        # The files take turns, so that one offer's catches cannot hide another's.
        turns = zip_longest(*([each for each in ranked if self._file_of(each) == name] for name in self.files))
        gravest = [each for turn in turns for each in turn if each][:_MOST_CATCHES]
        return [Catch(quote=each.text, where=each.where) for each in self.passages if each in gravest]

    def _file_of(self, passage: Passage) -> str:
        return max((name for name in self.files if passage.where.startswith(name)), key=len, default="")

    def _asks(self, models: Sequence[Model]) -> dict[str, list[Ask[Any]]]:
        readers = list(dict.fromkeys(model for model, _ in lookers(models)[:2]))

        def of_each(label: str, prompt: str, form: Form[Any]) -> list[Ask[Any]]:
            seats = (Seat("reviewer", f"{label} {number}", model) for number, model in enumerate(readers, 1))
            return [Ask(seat, prompts.render(prompt), form, follow_up=True) for seat in seats]

        asks = {}
        if self.give_opinions:
            asks[OPINIONS] = of_each("Adviser", "review/adviser", Form(Advised, layout(Advised), translates=True))
        if self.passages:
            marks = Group(tuple(Entry(str(at), f"“{e.text}” is", _MARK) for at, e in enumerate(self.passages, 1)))
            group = Group((Entry("marks", "What each passage is", marks, is_bare=True),))
            form = Form(Sifted, group, exact=True, translates=True)
            asks[SMALL_PRINT] = of_each("Small-print reader", "review/small_print", form)
        return asks


def _has_a_figure(passage: str) -> bool:
    return any(map(str.isdigit, passage))


def _may_be_a_term(passage: str) -> bool:
    """A line with neither a full stop nor a figure is a heading or an address."""
    is_prose = text.ends_sentence(passage) or _has_a_figure(passage)
    return is_prose and text.length_in_words(passage) >= _SHORTEST_PASSAGE
