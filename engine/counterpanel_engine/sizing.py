"""How large the prompts of a run are, and whether each fits its model."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from counterpanel_engine import prompts
from counterpanel_engine.briefs import brief
from counterpanel_engine.material.tables import Table
from counterpanel_engine.material.variables import description_of, variables_for
from counterpanel_engine.protocols import answer
from counterpanel_engine.protocols.audit import bench as audit
from counterpanel_engine.protocols.audit.triage import triage
from counterpanel_engine.protocols.base import Round
from counterpanel_engine.protocols.compare import protocol as compare
from counterpanel_engine.protocols.panel import protocol as panel
from counterpanel_engine.protocols.review import protocol as review
from counterpanel_engine.requests import (
    AnswerRequest,
    AuditRequest,
    CompareRequest,
    PanelRequest,
    Request,
    ReviewRequest,
)
from counterpanel_engine.seating import Seat
from counterpanel_models import machine
from counterpanel_models.errors import InputError
from counterpanel_models.local.thinking import THOUGHT_TOKENS
from counterpanel_models.port import Inspection, Model

Inspect = Callable[[Model, str, str], Inspection]

INSTRUCTION_TOKENS = 250
_TABLE_INSTRUCTION_TOKENS = 40
_INSPECTIONS_AT_ONCE = 4


@dataclass(frozen=True)
class Need:
    seat: Seat
    tokens: int

    @property
    def excess(self) -> int:
        return self.tokens - (self.seat.model.context or self.tokens)


def estimated_inspection(model: Model, system: str, prompt: str) -> Inspection:
    """For a model whose vocabulary is not at hand. Many give each digit a token, which tells in a table."""
    whole = system + prompt
    digits = sum(map(whole.count, "0123456789"))
    return Inspection((len(whole.encode()) + 3 * digits) // 4 + 20, has_template=True, thinks=False)


def inspections(request: Request, models: Sequence[Model], inspect: Inspect) -> dict[Model, Inspection]:
    system, opening = prompts.render("system"), brief(request)
    distinct = list(dict.fromkeys(models))
    # Each local model's vocabulary is loaded by a process of its own.
    with ThreadPoolExecutor(min(machine.threads(), _INSPECTIONS_AT_ONCE)) as pool:
        seen = pool.map(lambda m: (inspect if m.is_local else estimated_inspection)(m, system, opening), distinct)
        return dict(zip(distinct, seen, strict=True))


def rounds_of(request: Request, models: Sequence[Model]) -> list[Round]:
    match request:
        case ReviewRequest():
            return review.rounds(request, models)
        case PanelRequest():
            return panel.rounds(request, models)
        case AuditRequest():
            tables = _table_tokens(request)
            return [replace(each, reads=each.reads + tables) for each in audit.rounds(request, models)]
        case AnswerRequest():
            return answer.rounds(models)
        case CompareRequest():
            return compare.rounds(request, models)


def tables_measured(request: AuditRequest) -> list[Table]:
    is_measured = request.attachments and triage(request).route == "measure"
    return [table for file in request.attachments for table in file.contents.tables] if is_measured else []


def _table_tokens(request: AuditRequest) -> int:
    """A program's task describes the tables that it may use."""
    tables = variables_for(tables_measured(request), request.problem)
    return sum(len(description_of(table).encode()) // 2 + _TABLE_INSTRUCTION_TOKENS for table in tables.values())


def reply_tokens(planned: Round, inspection: Inspection) -> int:
    return planned.writes + THOUGHT_TOKENS * inspection.thinks


def needs(rounds: Sequence[Round], seen: dict[Model, Inspection]) -> list[Need]:
    return [
        Need(seat, its.prompt_tokens + INSTRUCTION_TOKENS + each.reads + reply_tokens(each, its))
        for each in rounds
        for seat in each.seats
        for its in [seen[seat.model]]
    ]


def check_fit(rounds: Sequence[Round], seen: dict[Model, Inspection], request: Request) -> None:
    worst = max(needs(rounds, seen), key=lambda need: need.excess)
    seat, needed, excess = worst.seat, worst.tokens, worst.excess
    if excess <= 0:
        return
    held = seen[seat.model].prompt_tokens
    remedy = f"use a model that holds {needed:,} tokens"
    if isinstance(request, ReviewRequest) and request.specialists > 2 and excess < needed - held:
        remedy = f"seat fewer specialists, or {remedy}"
    cause = "This run is too large"
    if isinstance(request, CompareRequest) and not request.attachments:
        cause, remedy = "A question is too long", f"shorten it, or {remedy}"
    if excess < held - INSTRUCTION_TOKENS // 2:
        cause = "The question with its files is too long" if request.attachments else "The question is too long"
        remedy = f"shorten it by about {-(-100 * excess // held)}%, {remedy if ', or' in remedy else f'or {remedy}'}"
    raise InputError(
        f"{cause} for {seat.model.name}: the {seat.label.lower()} needs {needed:,} tokens, {excess:,} more than "
        f"its context of {seat.model.context:,}. {remedy[0].upper()}{remedy[1:]}."
    )
