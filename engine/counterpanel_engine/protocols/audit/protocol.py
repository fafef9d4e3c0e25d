"""The audit loop, as the registry knows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from counterpanel_engine.domain.protocol import Ending, Protocol, Round, Setup, User
from counterpanel_engine.material.conversations import Conversation
from counterpanel_engine.material.tables import Table
from counterpanel_engine.material.variables import description_of, limits_of, variables_for
from counterpanel_engine.protocols.audit import roster, steps
from counterpanel_engine.protocols.audit.drafts import lacks_its_number
from counterpanel_engine.protocols.audit.report import AuditLayout
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.audit.result import AuditResult, AuditRun
from counterpanel_engine.protocols.audit.triage import Triage, triage
from counterpanel_engine.reports.layout import Layout
from counterpanel_engine.rounds.session import Session
from counterpanel_models.errors import Advice
from counterpanel_models.port import Model

_TABLE_INSTRUCTION_TOKENS = 40


@dataclass(frozen=True)
class AuditSetup(Setup[AuditRequest]):
    triaged: Triage

    def rounds(self, models: Sequence[Model]) -> list[Round]:
        # A program's task describes the tables that it may use.
        tables = variables_for(self._tables_measured, self.request.problem).values()
        told = sum(len(description_of(table).encode()) // 2 + _TABLE_INSTRUCTION_TOKENS for table in tables)
        return [replace(each, reads=each.reads + told) for each in roster.rounds(self.request, self.triaged, models)]

    def run(self, session: Session, user: User) -> Ending[AuditResult]:
        return steps.run(self.request, self.triaged, session)

    @property
    def notes(self) -> list[Advice]:
        limits = limits_of(self._tables_measured, self.request.problem)
        return [*roster.notes(self.request, self.triaged), *map(Advice, limits)]

    @property
    def needs_models(self) -> bool:
        return roster.needs_models(self.request, self.triaged)

    @property
    def _tables_measured(self) -> list[Table]:
        files = self.request.attachments if self.triaged.route == "measure" else ()
        return [table for file in files for table in file.contents.tables]


class AuditProtocol(Protocol[AuditRequest, AuditRun]):
    stated_as = "verdict"

    def take(
        self, *, conversation: Conversation | None = None, question: str | None = None, **fields: Any
    ) -> AuditSetup:
        """The problem may be spread over a conversation, whose last reply is then the draft."""
        if conversation is None:
            return self.prepare(AuditRequest.build(question=question or "", **fields))
        messages = conversation.user_messages
        is_new = bool(question) and question not in messages
        if question and is_new:
            messages += (question,)
        fields |= {"question": question or "\n\n".join(messages), "messages": messages}
        request = AuditRequest.build(**fields)
        if request.draft is not None or conversation.closing_reply is None or is_new:
            return self.prepare(request)
        with_reply = self.prepare(AuditRequest.build(**fields | {"draft": conversation.closing_reply}))
        # If the assistant's last words were no answer, a model writes one.
        return self.prepare(request) if lacks_its_number(with_reply.request, with_reply.triaged) else with_reply

    def prepare(self, request: AuditRequest) -> AuditSetup:
        return AuditSetup(request, triage(request))

    def layout(self, run: AuditRun) -> Layout | None:
        return AuditLayout(run.result, run.verdict, run.seats) if run.result else None


AUDIT = AuditProtocol("Audit", AuditRequest, AuditRun)
