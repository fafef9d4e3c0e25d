"""Carries out a planned run, and stores it however it ends."""

import time
from collections.abc import Sequence
from typing import Any

from counterpanel_engine.briefs import brief
from counterpanel_engine.events import Attempt, Event, Hired, Listener, Stored, Warned
from counterpanel_engine.hearing import Hearing
from counterpanel_engine.origins import Origin, Resume
from counterpanel_engine.pace import pace_of
from counterpanel_engine.plan import Plan
from counterpanel_engine.protocols import answer
from counterpanel_engine.protocols.audit import protocol as audit
from counterpanel_engine.protocols.base import Ending
from counterpanel_engine.protocols.compare import blindness
from counterpanel_engine.protocols.compare import protocol as compare
from counterpanel_engine.protocols.panel import protocol as panel
from counterpanel_engine.protocols.review import protocol as review
from counterpanel_engine.replay import Replay, seats_to_mend
from counterpanel_engine.requests import (
    AnswerRequest,
    AuditRequest,
    CompareRequest,
    PanelRequest,
    Request,
    ReviewRequest,
)
from counterpanel_engine.runs import CUT_SHORT, Run, UsedModel
from counterpanel_engine.seating import AGREEMENT_WORTH, independence
from counterpanel_engine.store.store import Store
from counterpanel_models.errors import Cancelled
from counterpanel_models.port import Model
from counterpanel_models.scheduler import Scheduler
from counterpanel_resources import load


class _Recorder:
    """Stores each event that the store does not have yet, and passes all of them on."""

    def __init__(self, store: Store, run_id: str, earlier: Sequence[Stored], listener: Listener) -> None:
        self._store, self._run_id, self._listener = store, run_id, listener
        self._not_seen_again: list[Stored] = [event for event in earlier if not isinstance(event, Attempt)]
        self.events: list[Stored] = []

    def __call__(self, event: Event) -> None:
        if isinstance(event, Attempt | Warned | Hired):
            self.events.append(event)
            if event in self._not_seen_again:
                self._not_seen_again.remove(event)
            elif not (isinstance(event, Attempt) and event.replayed):
                self._store.append(self._run_id, event)
        self._listener(event)

    @property
    def attempts(self) -> list[Attempt]:
        return [each for each in self.events if isinstance(each, Attempt)]

    @property
    def last_problem(self) -> str | None:
        return next((each.problem for each in self.attempts[::-1] if each.problem), None)


def execute(
    request: Request,
    models: Sequence[Model],
    plan: Plan,
    scheduler: Scheduler,
    store: Store,
    listener: Listener,
    edit_specialists: review.EditSpecialists | None = None,
    origin: Origin | None = None,
) -> Run:
    """A cancelled run is returned. Ctrl-C and errors are raised, once the run is stored."""
    started = time.monotonic()
    described = {m: UsedModel(name=m.name, family=m.family, ref=m.ref, sha256=m.sha256) for m in set(models)}
    used = [described[model] for model in models]
    if isinstance(origin, Resume):
        reopened = store.reopen(origin.run_id, request, plan, used)
        run_id, started = reopened.id, started - reopened.seconds
    else:
        run_id = store.begin(request, plan, used, origin)
    outcome: dict[str, Any] = {"status": "cancelled"}
    try:
        earlier = store.events(run_id)
        is_comparison = isinstance(request, CompareRequest)
        pace = pace_of(plan, blindness.masking(listener) if request.is_blind else listener)
        record = _Recorder(store, run_id, earlier, pace.hear)
        replay = Replay([event for event in earlier if isinstance(event, Attempt)], mends_every_fault=is_comparison)
        if hired := [event for event in earlier if isinstance(event, Hired)]:
            edit_specialists = review.keeping(hired[-1], edit_specialists)
        hearing = Hearing(brief(request), models, request.seed, scheduler, record, pace.tick, replay)
        for warning in plan.warnings:
            hearing.warn(warning.code, warning.text)
        ending = _conduct(request, hearing, edit_specialists)
        if not (ending.failure or is_comparison) and (lost := seats_to_mend(record.attempts)):
            remedy = f"Mend it, and `counterpanel runs resume {run_id}` makes only the missing calls."
            hearing.warn(CUT_SHORT, f"A fault cost this run its last replies ({', '.join(lost)}). {remedy}")
        level = independence(ending.blind_authors)
        rests_on_agreement = not is_comparison and sum(len(each.seats) for each in plan.rounds) > 1
        outcome = {
            "status": "failed" if ending.failure else "completed",
            "standing": record.events,
            "verdict": ending.verdict,
            "independence": level,
            "result": ending.result,
            "error": ending.failure and f"{ending.failure.removesuffix('.')} (last problem: {record.last_problem}).",
            "limits": [
                *load("limits")[ending.limits or request.kind],
                *([AGREEMENT_WORTH[level]] if rests_on_agreement else []),
            ],
        }
    except Cancelled:
        pass
    except Exception as error:
        outcome = {"status": "failed", "error": str(error) or type(error).__name__}
        raise
    finally:
        scheduler.close()
        run = store.finish(run_id, seconds=round(time.monotonic() - started, 1), **outcome)
    return run


def _conduct(request: Request, hearing: Hearing, edit: review.EditSpecialists | None) -> Ending[Any]:
    match request:
        case ReviewRequest():
            return review.run(request, hearing, edit)
        case PanelRequest():
            return panel.run(request, hearing)
        case AuditRequest():
            return audit.run(request, hearing)
        case AnswerRequest():
            return answer.run(hearing)
        case CompareRequest():
            return compare.run(request, hearing)
