"""How a contestant is asked one question, and how its reply is read."""

from dataclasses import dataclass, replace
from typing import Any

from counterpanel_engine import cues, prompts
from counterpanel_engine.equivalence import Shape, final_value, shape_of
from counterpanel_engine.forms.contract import Form
from counterpanel_engine.forms.leaves import Block
from counterpanel_engine.hearing import Ask, Outcome
from counterpanel_engine.material.question_sets import Question
from counterpanel_engine.protocols.answer import Answered
from counterpanel_engine.protocols.audit import contracts
from counterpanel_engine.protocols.audit.character import Character, characterise, gives_figures
from counterpanel_engine.protocols.audit.drafts import NUMERIC
from counterpanel_engine.protocols.audit.solving import final_of
from counterpanel_engine.protocols.compare.contestants import no_answer
from counterpanel_engine.protocols.compare.result import Given
from counterpanel_engine.protocols.compare.scoring import mark_of
from counterpanel_engine.seating import Seat

_FREE_TEXT = Block("ANYTHING", " ", "", tokens=350)
_TRUTH = {"yes": "true", "no": "false", "true": "true", "false": "false"}


@dataclass(frozen=True)
class Posed:
    """A question with an answer is put as an audit puts it, so that a scorecard says how an audit would go."""

    question: Question
    character: Character
    is_open: bool

    @classmethod
    def of(cls, question: Question) -> "Posed":
        if question.answer is not None:
            return cls(question, _character_of(question.answer), is_open=False)
        character = characterise(question.text, None)
        if character.shape in NUMERIC and gives_figures(question.text) and cues.found("how_many", question.text):
            return cls(question, character, is_open=False)
        return cls(question, Character("text", calculable=character.shape != "text"), is_open=True)

    @property
    def shape(self) -> Shape | None:
        return None if self.character.shape == "text" else self.character.shape

    @property
    def task(self) -> str:
        template = "compare/open" if self.is_open else "compare/question"
        return prompts.render(template, question=self.question.text, character=self.character)

    @property
    def form(self) -> Form[Any]:
        if self.is_open:
            # Made to end on a line of its own, a small model writes a stray "1" there.
            return replace(Form.of(Answered, answer=_FREE_TEXT), exact=self.character.calculable, open_ended=True)
        return contracts.restating(contracts.solution_form(self.character), wanted=False)

    def ask(self, seat: Seat) -> Ask[Any]:
        # No other model may answer for a contestant.
        return Ask(seat, self.task, self.form, self._answer, follow_up=True)

    def given(self, outcome: Outcome[Any], *, whole: bool) -> Given:
        if (written := outcome.value) is None:
            return no_answer(outcome).model_copy(update={"text": outcome.attempts[-1].reply if whole else ""})
        answer = self._answer(written)
        if (expected := self.question.answer) and expected.lower() in _TRUTH.values():
            # A spreadsheet turns a column of yes and no into TRUE and FALSE.
            answer, expected = _TRUTH.get(answer.strip(" .").lower(), answer), expected.lower()
        mark = mark_of(answer, expected, self.shape)
        return Given(answer=answer, mark=mark, text=written.working if whole and not self.is_open else "")

    def _answer(self, written: contracts.Worked | Answered) -> str:
        return written.answer.strip() if self.is_open else final_of(written.answer, self.character, "the answer")


def _character_of(expected: str) -> Character:
    """Only the form of the expected answer reaches a model."""
    if expected.strip(" .").lower() in ("yes", "no"):
        return Character("text", yes_or_no=True)
    shape = shape_of(expected)
    is_one_value = final_value(expected) == expected.strip() and shape in NUMERIC
    return Character(shape if shape and (is_one_value or shape in ("set", "sequence")) else "text")
