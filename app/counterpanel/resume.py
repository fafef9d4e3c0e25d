"""Prepares a stored run to be resumed. Give the two results to `wiring.carry_out`. For any thread."""

from collections import Counter
from collections.abc import Sequence

from counterpanel import home, wiring
from counterpanel.references import is_missing_starter, still_here
from counterpanel_engine.briefs import brief
from counterpanel_engine.events import Attempt
from counterpanel_engine.origins import Resume
from counterpanel_engine.plan import Plan
from counterpanel_engine.requests import CompareRequest, Request
from counterpanel_engine.runs import UsedModel
from counterpanel_engine.store.store import open_store
from counterpanel_engine.wording import counted
from counterpanel_models.errors import InputError
from counterpanel_models.port import Model


def prepare_resume(
    run_id: str, references: Sequence[str] = (), *, offline: bool = False
) -> tuple[wiring.Prepared, Resume]:
    with open_store(home.store_path()) as store:
        run = store.resumable(run_id)
        request, own, attempts = store.request(run.id), store.references(run.id), store.attempts(run.id)
    # Only a run whose protocol reached its end has limits.
    if run.limits and not references and not any(attempt.is_fault for attempt in attempts):
        raise InputError(
            f"Run {run.id} failed on the replies themselves, so it would fail again. "
            f"Name other models with -m, or use `counterpanel runs rerun {run.id}`."
        )
    prepared = wiring.prepare(request, references or still_here(own, request), offline=offline)
    if isinstance(request, CompareRequest) and not _are_the_same(prepared.models, own, run.models):
        raise InputError(
            "A comparison resumes only with its own models, in their order, or one would get another's answers. "
            f"Leave out -m, or use `counterpanel runs rerun {run.id}`."
        )
    if any(attempt.problem is None for attempt in attempts):
        prepared = _with_its_own_excerpts(prepared, request)
    # Each case of a trial of the gate has a brief of its own.
    opening = "" if request.comparing == "gate" else brief(prepared.request)
    _leave_out_finished_calls(prepared.plan, attempts, opening)
    return prepared, Resume(run.id)


def _are_the_same(seated: Sequence[Model], references: list[str], used: Sequence[UsedModel]) -> bool:
    """A file that was moved keeps its name."""
    names = {model.ref: model.name for model in used}
    now, before = list(dict.fromkeys(seated)), list(dict.fromkeys(references))
    return len(now) == len(before) and all(
        model.ref == ref or model.name == names.get(ref) for model, ref in zip(now, before, strict=True)
    )


def _with_its_own_excerpts(prepared: wiring.Prepared, stored: Request) -> wiring.Prepared:
    """Files are cut to today's free memory, and another cut would change every prompt. The old one stays if it fits."""
    if brief(prepared.request) == brief(stored) or any(map(is_missing_starter, prepared.models)):
        return prepared
    try:
        return wiring.prepare(stored, prepared.references, refit=False)
    except InputError:
        return prepared


def _leave_out_finished_calls(plan: Plan, attempts: Sequence[Attempt], opening: str) -> None:
    accepted = [attempt for attempt in attempts if attempt.problem is None]
    finished = Counter((each.round, each.seat) for each in accepted if each.prompt.startswith(opening))
    planned, plan.calls = plan.calls, 0
    for each in plan.rounds:
        left = sum(max(each.times - finished[each.name, seat.label], 0) for seat in each.seats)
        each.seconds, each.calls = round(each.seconds * left / each.calls, 1), left
        plan.calls += left
    plan.minutes = round(sum(each.seconds for each in plan.rounds) / 60, 1)
    if accepted and not finished:
        note = "The prompts are no longer the same as when this run stopped, so none of its replies can be used."
    else:
        note = (
            f"This run has made {planned - plan.calls} of its {counted(planned, 'call')}. "
            "A call is made again only if its prompt has changed."
        )
    plan.notes.insert(0, note)
