"""One audit in progress, and what it has found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from counterpanel_engine.protocols.audit.drafts import users_draft
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.audit.result import (
    Agreement,
    Counterexample,
    FailureMode,
    GivenTestsRun,
    Probe,
    ProbeKind,
    Provenance,
    Solution,
)
from counterpanel_engine.protocols.audit.roster import seat_roster
from counterpanel_engine.protocols.audit.table import Decision
from counterpanel_engine.protocols.audit.triage import Triage
from counterpanel_engine.rounds.seating import Seat
from counterpanel_engine.rounds.session import Ask, SeatResult, Session
from counterpanel_models.port import Model
from counterpanel_resources import load


class NoDraft(Exception):
    """No model wrote a usable one."""


@dataclass
class Findings:
    decision: Decision
    falsification: ProbeKind | None = None
    resolve: Solution | None = None
    by_resolve: Agreement = "N/A"
    probes: Sequence[Probe | None] = ()
    """One for each prober's seat. The table reads the first, and the rest are added checks."""
    counterexample: Counterexample | None = None
    measured: str | None = None
    provenance: list[Provenance] = field(default_factory=list)
    failure_modes: list[FailureMode] = field(default_factory=list)


class AuditState:
    def __init__(self, request: AuditRequest, triaged: Triage, session: Session) -> None:
        self.request, self.session = request, session
        self.triaged = triaged
        self.answer_shape = self.triaged.answer_shape
        self.roster = seat_roster(request, self.triaged, session.models)
        self.draft = users_draft(request, self.triaged)
        self.tests: GivenTestsRun | None = None
        self.restatement: str | None = None
        self.drafter: Model | None = None
        self.checkers: list[Model] = []
        self.missing: list[str] = []

    def ask_blind(self, round_name: str, asks: Sequence[Ask[Any]]) -> list[SeatResult[Any]]:
        outcomes = self.session.ask_many(round_name, asks)
        for outcome in outcomes:
            if outcome.seat.role == "drafter":
                self.drafter = outcome.author if outcome.value else None
            elif outcome.value:
                self.checkers.append(outcome.author)
                if self.restates(outcome.seat):
                    self.restatement = outcome.value.restatement
            else:
                self.missing.append(outcome.seat.label)
        return outcomes

    def drafted(self) -> Solution:
        if self.draft is None:
            raise NoDraft
        return self.draft

    def restates(self, seat: Seat) -> bool:
        return seat.role == "resolver" and bool(self.request.messages)

    def probers_with(self, methods: str, first: str | None = None) -> list[tuple[Seat, str, str]]:
        """Each prober with the name and the instruction of a method of its own."""
        listed = sorted(load("probes")[methods].items(), key=lambda method: method[0] != first)
        return [(seat, name, how) for seat, (name, how) in zip(self.roster.probers, listed, strict=False)]
