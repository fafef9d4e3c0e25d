"""A direct answer from one model, which nothing challenges."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from counterpanel_engine import prompts
from counterpanel_engine.forms.contract import Contract, Form
from counterpanel_engine.forms.leaves import Block
from counterpanel_engine.hearing import Ask, Hearing
from counterpanel_engine.protocols.base import Ending, Round
from counterpanel_engine.seating import ANSWERER, Seat, Usher
from counterpanel_models.port import Model

ANSWER = "Answer"


class Answered(Contract):
    answer: Annotated[str, Block("PARAGRAPH", " ", "\n", tokens=200)] = Field(title="Answer")


class AnswerResult(BaseModel):
    answer: str
    model: str


def _seat(models: Sequence[Model]) -> Seat:
    return Usher(models).seat("drafter", ANSWERER)


def rounds(models: Sequence[Model]) -> list[Round]:
    return [Round(ANSWER, [_seat(models)], 0, Form.of(Answered).group.tokens)]


def run(hearing: Hearing) -> Ending[AnswerResult]:
    outcome = hearing.ask(ANSWER, Ask(_seat(hearing.models), prompts.render("answer/task"), Form.of(Answered)))
    if outcome.value is None:
        return Ending(None, failure="No model gave a usable answer.")
    return Ending(AnswerResult(answer=outcome.value.answer, model=outcome.author.name))
