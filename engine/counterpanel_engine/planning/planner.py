"""What a run will cost, worked out before its first call."""

from collections.abc import Sequence
from typing import Any

from counterpanel_engine.domain.plan import Plan, PlannedRound, Transfer, Work
from counterpanel_engine.domain.protocol import Round, Setup
from counterpanel_engine.domain.run import FilledSeat, SeenFile
from counterpanel_engine.planning.cautions import model_warnings
from counterpanel_engine.planning.estimates import TimingModel, work_of
from counterpanel_engine.planning.sizing import (
    INSTRUCTION_TOKENS,
    SCHEMA_TOKENS,
    Inspect,
    check_fit,
    inspections,
    seated_by_room,
)
from counterpanel_engine.rounds.seating import independence
from counterpanel_models.errors import Wording
from counterpanel_models.port import Inspection, Model


def make_plan(
    setup: Setup[Any],
    models: Sequence[Model],
    inspect: Inspect,
    timings: TimingModel | None = None,
    wording: Wording | None = None,
) -> Plan:
    request, rounds = setup.request, setup.rounds(models)
    notes = [note.worded(wording or {}) for note in setup.notes]
    notes += dict.fromkeys(each.note for each in rounds if each.note)
    files = [SeenFile(name=each.name, shown=each.shown, note=each.note) for each in request.attachments if rounds]
    if any(each.reads_brief for each in rounds) and (
        whole := [each.name for each in request.attachments if each.excerpt is None]
    ):
        notes.append(f"Every seat reads the whole of {', '.join(whole)}.")
    notes += [f"{each.name}: {each.note}" for each in files if each.note]
    if rounds and not request.language and (detected := setup.language_asked_in):
        notes.append(f"The question seems to be in {detected}, so the seats are told to write in it.")
    seen = inspections(setup, models, inspect)
    asked_for, (rounds, room) = rounds, seated_by_room(rounds, seen)
    notes += _passed_seats(asked_for, rounds)
    if rounds:
        check_fit(rounds, seen, setup)
    work = list(work_of(setup.timed_as, rounds, seen))
    planned = [_timed(each, work, timings or TimingModel()) for each in rounds]
    transfers = _transfers(rounds, seen)
    if transfers:
        more = ", and any remote model here may stand in for another remote seat" * setup.replaces_seats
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
        room=room,
    )


def _passed_seats(before: Sequence[Round], after: Sequence[Round]) -> list[str]:
    pairs = (pair for old, new in zip(before, after, strict=True) for pair in zip(old.seats, new.seats, strict=True))
    told = (
        f"{old.model.name} has too little room to sit as {old.label}, so {new.model.name} takes that seat."
        for old, new in pairs
        if old != new
    )
    return list(dict.fromkeys(told))


def _timed(planned: Round, work: Sequence[Work], timings: TimingModel) -> PlannedRound:
    its = [each for each in work if each.round == planned.name]
    local = sum(timings.seconds_for(each) for each in its if each.is_local)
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
    def sent_to(model: Model) -> int:
        fixed = seen[model].prompt_tokens + INSTRUCTION_TOKENS + SCHEMA_TOKENS
        return sum((fixed + each.reads) * each.times for each in rounds for seat in each.seats if seat.model == model)

    receivers = {to: [m for m in seen if m.destination == to] for model in seen if (to := model.destination)}
    return [
        Transfer(destination=to, models=[model.name for model in models], tokens=sum(map(sent_to, models)))
        for to, models in receivers.items()
    ]
