"""The check, as the registry knows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from counterpanel_engine.domain.protocol import Ending, Protocol, Q, Round, Setup, User
from counterpanel_engine.domain.request import Request
from counterpanel_engine.protocols.check import steps
from counterpanel_engine.protocols.check.agenda import Agenda, agenda_for
from counterpanel_engine.protocols.check.report import CheckLayout
from counterpanel_engine.protocols.check.result import CheckResult, CheckRun
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.rounds.session import Session
from counterpanel_engine.text.display import counted
from counterpanel_models.errors import Advice
from counterpanel_models.port import Model

_LATER_LOOKS = "A test that fails, or may have left something out, takes up to five more calls."


class CheckRequest(Request):
    kind: Literal["check"] = "check"


@dataclass(frozen=True)
class StartsWithCheck(Setup[Q]):
    """A run whose first round is the check."""

    agenda: Agenda

    def after_the_check(self, later: Sequence[Round], models: Sequence[Model], *, are_told: bool = True) -> list[Round]:
        told = steps.TOLD_TOKENS * are_told
        return [*steps.rounds(self.agenda, models), *(replace(each, reads=each.reads + told) for each in later)]

    @property
    def openings(self) -> tuple[str, ...]:
        return *super().openings, *steps.openings()

    @property
    def notes(self) -> list[Advice]:
        return [Advice(_LATER_LOOKS)] * bool(self.agenda.tests)


@dataclass(frozen=True)
class CheckSetup(StartsWithCheck[CheckRequest]):
    does_without_models = True
    rests_on_agreement = False

    def rounds(self, models: Sequence[Model]) -> list[Round]:
        return steps.rounds(self.agenda, models)

    def run(self, session: Session, user: User) -> Ending[CheckResult]:
        checked = steps.run(self.agenda, session)
        if checked.lost_to_faults and not checked.result.flaws:
            return Ending(checked.result, failure=f"A fault left {counted(checked.lost_to_faults, 'test')} undone.")
        return Ending(checked.result, checked.authors, "HOLD" if checked.result.flaws else "CLEAR")

    @property
    def openings(self) -> tuple[str, ...]:
        return steps.openings()

    @property
    def needs_models(self) -> bool:
        return self.agenda.needs_models


class CheckProtocol(Protocol[CheckRequest, CheckRun]):
    stated_as = "verdict"

    def prepare(self, request: CheckRequest) -> CheckSetup:
        return CheckSetup(request, agenda_for(request.question, request.attachments, request.language))

    def layout(self, run: CheckRun) -> Layout | None:
        return CheckLayout(run.result) if run.result else None


CHECK = CheckProtocol("Check", CheckRequest, CheckRun)
