"""The seats that work a problem out, in words or by a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from counterpanel_engine import ghosts, prompts, text
from counterpanel_engine.forms.base import Item, Rejected
from counterpanel_engine.hearing import Ask, Outcome
from counterpanel_engine.protocols.audit import contracts
from counterpanel_engine.protocols.audit.character import Character
from counterpanel_engine.protocols.audit.drafts import NUMERIC, answer_in
from counterpanel_engine.protocols.audit.result import Probe, Solution
from counterpanel_engine.protocols.audit.sitting import Sitting
from counterpanel_engine.sandbox.programs import Execution, run_program
from counterpanel_engine.seating import Seat


def solver_ask(sitting: Sitting, seat: Seat, passages: Sequence[str] = ()) -> Ask[contracts.Worked]:
    character = sitting.character
    form = contracts.restating(contracts.solution_form(character, passages), sitting.restates(seat))
    task = prompts.render(f"audit/{seat.role}", character=character, quoting=bool(passages))
    return Ask(seat, task, form, lambda written: final_of(written.answer, character, "the answer"))


def solution(outcome: Outcome[contracts.Worked], character: Character) -> Solution | None:
    if (written := outcome.value) is None:
        return None
    return Solution(answer=final_of(written.answer, character), working=written.working, model=outcome.author.name)


@dataclass
class Recomputation:
    """One prober's program."""

    character: Character
    method: str
    tables: Mapping[str, object]
    """What the program finds already defined."""
    _ran: Execution | None = None

    def ask(self, seat: Seat, task: str) -> Ask[contracts.Computed]:
        return Ask(seat, task, contracts.program_form(), self._run)

    def probe(self, outcome: Outcome[contracts.Computed]) -> Probe | None:
        if outcome.value is None or self._ran is None:
            return None
        return Probe(
            kind="recompute",
            method=self.method,
            answer=final_of(self._ran.value or "", self.character),
            program=outcome.value.program,
            output=self._ran.output,
            model=outcome.author.name,
        )

    def _run(self, written: contracts.Computed) -> None:
        self._ran = run_program(written.program, self.tables)
        if self._ran.value is None:
            raise Rejected(f"the program failed with {self._ran.error!r}")
        final_of(self._ran.value, self.character, "the last line that the program printed")


def final_of(written: str, character: Character, what: str = "") -> str:
    answer = answer_in(written, character)
    if character.shape in NUMERIC and answer is None:
        raise Rejected(f"{what} was not one number")
    if character.yes_or_no and answer not in ("yes", "no"):
        raise Rejected(f"{what} was not yes or no")
    if not written.strip():
        raise Rejected(f"{what} was empty")
    if text.length_in_words(written) > 1 and written[0] not in "[{('\"":
        ghosts.check([Item(what, written, is_sentence=False, may_restate=True)], "")
    return answer or written
