"""What a run will cost, worked out before its first call."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from counterpanel_engine.briefs import language_asked_in
from counterpanel_engine.cautions import model_warnings
from counterpanel_engine.estimates import Habits, Work, work_of
from counterpanel_engine.material.variables import limits_of
from counterpanel_engine.protocols.audit import bench as audit
from counterpanel_engine.protocols.base import Round
from counterpanel_engine.protocols.compare import protocol as compare
from counterpanel_engine.requests import AuditRequest, CompareRequest, Request
from counterpanel_engine.runs import FilledSeat, RunWarning, SeenFile
from counterpanel_engine.seating import Independence, independence
from counterpanel_engine.sizing import (
    INSTRUCTION_TOKENS,
    Inspect,
    check_fit,
    inspections,
    rounds_of,
    tables_measured,
)
from counterpanel_models.port import Inspection, Model

_SCHEMA_TOKENS = 700


class PlannedRound(BaseModel):
    name: str
    seats: list[FilledSeat]
    seconds: float
    times: int = 1
    """A comparison holds a round once for each question."""
    calls: int = 0

    @property
    def title(self) -> str:
        return self.name if self.times == 1 else f"{self.name}, {self.times:,} times"


class Transfer(BaseModel):
    destination: str
    models: list[str]
    tokens: int


class Plan(BaseModel):
    kind: str
    seed: int
    rounds: list[PlannedRound]
    calls: int
    minutes: float
    independence: Independence | None
    """If every seat answers."""
    leaves_machine: list[Transfer]
    notes: list[str]
    warnings: list[RunWarning]
    suggested_because: str | None = None
    """Why `ask` chose this kind of run."""
    files: list[SeenFile] = []
    """What the models will get of each attached file."""
    work: list[Work] = Field(default=[], exclude=True)


def needs_models(request: Request) -> bool:
    return not isinstance(request, AuditRequest) or audit.needs_models(request)


def make_plan(request: Request, models: Sequence[Model], inspect: Inspect, habits: Habits | None = None) -> Plan:
    rounds = rounds_of(request, models)
    notes: list[str] = []
    if isinstance(request, AuditRequest):
        notes += audit.notes(request) + limits_of(tables_measured(request), request.problem)
    if isinstance(request, CompareRequest):
        notes += compare.notes(request)
    files = [SeenFile(name=each.name, shown=each.shown, note=each.note) for each in request.attachments if rounds]
    if rounds and (whole := [each.name for each in request.attachments if each.excerpt is None]):
        notes.append(f"Every seat reads the whole of {', '.join(whole)}.")
    notes += [f"{each.name}: {each.note}" for each in files if each.note]
    if rounds and not request.language and (detected := language_asked_in(request)):
        notes.append(f"The question seems to be in {detected}, so the seats are told to write in it.")
    seen = inspections(request, models, inspect)
    if rounds:
        check_fit(rounds, seen, request)
    work = list(work_of(request.comparing or request.kind, rounds, seen))
    planned = [_timed(each, work, habits or Habits()) for each in rounds]
    transfers = _transfers(rounds, seen)
    if transfers:
        stands_in = request.comparing not in ("question", "scorecard")
        more = ", and any remote model here may stand in for another remote seat" * stands_in
        notes.append(f"A retry sends its prompt again{more}.")
    return Plan(
        kind=request.kind,
        seed=request.seed,
        rounds=planned,
        calls=sum(each.calls for each in planned),
        minutes=round(sum(each.seconds for each in planned) / 60, 1),
        independence=independence([seat.model for each in rounds if each.blind for seat in each.seats]),
        leaves_machine=transfers,
        notes=notes,
        warnings=model_warnings(seen),
        files=files,
        work=work,
    )


def _timed(planned: Round, work: Sequence[Work], habits: Habits) -> PlannedRound:
    its = [each for each in work if each.round == planned.name]
    local = sum(habits.seconds_for(each) for each in its if each.is_local)
    remote = max((each.writing for each in its if not each.is_local), default=0)
    return PlannedRound(
        name=planned.name,
        seats=[
            FilledSeat(role=s.role, label=s.label, model=s.model.name, family=s.model.family) for s in planned.seats
        ],
        seconds=round(max(local, remote) + 1, 1),
        times=planned.times,
        calls=len(planned.seats) * planned.times,
    )


def _transfers(rounds: list[Round], seen: dict[Model, Inspection]) -> list[Transfer]:
    transfers: dict[str, Transfer] = {}
    for model, inspection in seen.items():
        if model.destination:
            to = transfers.setdefault(model.destination, Transfer(destination=model.destination, models=[], tokens=0))
            to.models.append(model.name)
            to.tokens += sum(
                (inspection.prompt_tokens + INSTRUCTION_TOKENS + _SCHEMA_TOKENS + each.reads) * each.times
                for each in rounds
                for seat in each.seats
                if seat.model == model
            )
    return list(transfers.values())
