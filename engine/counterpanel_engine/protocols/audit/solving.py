"""The seats that work a problem out, in words or by a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from counterpanel_engine import text
from counterpanel_engine.forms.base import Item, Rejected
from counterpanel_engine.protocols.audit import contracts
from counterpanel_engine.protocols.audit.answer_shape import AnswerShape
from counterpanel_engine.protocols.audit.drafts import NUMERIC, answer_in
from counterpanel_engine.protocols.audit.result import Probe, Solution
from counterpanel_engine.protocols.audit.state import AuditState
from counterpanel_engine.rounds import empty_replies, prompts
from counterpanel_engine.rounds.seating import Seat
from counterpanel_engine.rounds.session import Ask, SeatResult
from counterpanel_engine.sandbox.programs import Execution, run_program


def solver_ask(state: AuditState, seat: Seat, passages: Sequence[str] = ()) -> Ask[contracts.Worked]:
    answer_shape = state.answer_shape
    form = contracts.restating(contracts.solution_form(answer_shape, passages), state.restates(seat))
    task = prompts.render(f"audit/{seat.role}", answer_shape=answer_shape, quoting=bool(passages))
    return Ask(seat, task, form, lambda written: final_of(written.answer, answer_shape, "the answer"))


def solution(outcome: SeatResult[contracts.Worked], answer_shape: AnswerShape) -> Solution | None:
    if (written := outcome.value) is None:
        return None
    return Solution(answer=final_of(written.answer, answer_shape), working=written.working, model=outcome.author.name)


@dataclass
class Recomputation:
    """One prober's program."""

    answer_shape: AnswerShape
    method: str
    tables: Mapping[str, object]
    """What the program finds already defined."""
    _ran: Execution | None = None

    def ask(self, seat: Seat, task: str) -> Ask[contracts.Computed]:
        return Ask(seat, task, contracts.program_form(), self._run)

    def probe(self, outcome: SeatResult[contracts.Computed]) -> Probe | None:
        if outcome.value is None or self._ran is None:
            return None
        return Probe(
            kind="recompute",
            method=self.method,
            answer=final_of(self._ran.value or "", self.answer_shape),
            program=outcome.value.program,
            output=self._ran.output,
            model=outcome.author.name,
        )

    def _run(self, written: contracts.Computed) -> None:
        self._ran = run_program(written.program, self.tables)
        if self._ran.value is None:
            raise Rejected(f"the program failed with {self._ran.error!r}")
        final_of(self._ran.value, self.answer_shape, "the last line that the program printed")


def final_of(written: str, answer_shape: AnswerShape, what: str = "") -> str:
    answer = answer_in(written, answer_shape)
    if answer_shape.shape in NUMERIC and answer is None:
        raise Rejected(f"{what} was not one number")
    if answer_shape.yes_or_no and answer not in ("yes", "no"):
        raise Rejected(f"{what} was not yes or no")
    if not written.strip():
        raise Rejected(f"{what} was empty")
    if text.length_in_words(written) > 1 and written[0] not in "[{('\"":
        empty_replies.check([Item(what, written, is_sentence=False, may_restate=True)], "")
    return answer or written
