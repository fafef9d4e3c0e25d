"""A direct answer from one model, which nothing challenges."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from counterpanel_engine.domain.protocol import Ending, Protocol, Round, Setup, User
from counterpanel_engine.domain.request import Request
from counterpanel_engine.domain.run import MainPoints, Run
from counterpanel_engine.forms.contract import Contract, Form
from counterpanel_engine.forms.leaves import Block
from counterpanel_engine.reports import blocks
from counterpanel_engine.reports.blocks import Source, section
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.reports.page_one import Part, part
from counterpanel_engine.rounds import prompts
from counterpanel_engine.rounds.seating import ANSWERER, Seat, SeatAssigner
from counterpanel_engine.rounds.session import Ask, Session
from counterpanel_models.port import Model

ANSWER = "Answer"


class Answered(Contract):
    answer: Annotated[str, Block("PARAGRAPH", " ", "\n", tokens=200)] = Field(title="Answer")


class AnswerRequest(Request):
    kind: Literal["answer"] = "answer"


class AnswerResult(BaseModel):
    answer: str
    model: str


class AnswerRun(Run):
    kind: Literal["answer"] = "answer"
    result: AnswerResult | None = None

    @property
    def main_points(self) -> MainPoints:
        return {"answer": [self.result.answer]} if self.result else {}


class AnswerSetup(Setup[AnswerRequest]):
    def rounds(self, models: Sequence[Model]) -> list[Round]:
        return [Round(ANSWER, [_seat(models)], 0, Form.of(Answered).group.tokens)]

    def run(self, session: Session, user: User) -> Ending[AnswerResult]:
        outcome = session.ask(ANSWER, Ask(_seat(session.models), prompts.render("answer/task"), Form.of(Answered)))
        if outcome.value is None:
            return Ending(None, failure="No model gave a usable answer.")
        return Ending(AnswerResult(answer=outcome.value.answer, model=outcome.author.name))


class AnswerLayout(Layout):
    def __init__(self, result: AnswerResult) -> None:
        self._result = result

    def summary(self) -> Iterator[Part]:
        yield part(section("Answer", [blocks.Block("text", self._result.answer, source=Source(ANSWERER))]), 4)


class AnswerProtocol(Protocol[AnswerRequest, AnswerRun]):
    def prepare(self, request: AnswerRequest) -> AnswerSetup:
        return AnswerSetup(request)

    def layout(self, run: AnswerRun) -> Layout | None:
        return AnswerLayout(run.result) if run.result else None


ANSWER_PROTOCOL = AnswerProtocol("Direct answer", AnswerRequest, AnswerRun)


def _seat(models: Sequence[Model]) -> Seat:
    return SeatAssigner(models).seat("drafter", ANSWERER)
