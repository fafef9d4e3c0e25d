"""Prepares a stored run to be resumed or run again. Give the two results to `wiring.carry_out`. For any thread."""

from collections import Counter
from collections.abc import Mapping, Sequence

from counterpanel import home, wiring
from counterpanel.references import is_missing_starter, resolve_models
from counterpanel.settings import Settings
from counterpanel_engine import text
from counterpanel_engine.briefs import brief
from counterpanel_engine.events import Attempt
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.origins import Rerun, Resume
from counterpanel_engine.plan import Plan, needs_models
from counterpanel_engine.requests import AuditRequest, CompareRequest, Request
from counterpanel_engine.runs import ReviewRun, Run, UsedModel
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
    prepared = wiring.prepare(request, references or _still_here(own, request), offline=offline)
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


def open_questions(run: Run) -> list[str]:
    """What the judge wanted settled first. `prepare_rerun` numbers them from 1."""
    judgment = run.result.judgment if isinstance(run, ReviewRun) and run.result else None
    return judgment.questions if judgment else []


def prepare_rerun(
    run_id: str,
    *,
    facts: Sequence[str] = (),
    answers: Mapping[int, str] | None = None,
    attachments: Sequence[Attachment] = (),
    references: Sequence[str] = (),
    seed: int | None = None,
    offline: bool = False,
) -> tuple[wiring.Prepared, Rerun]:
    """An attachment replaces a stored one of the same name."""
    with open_store(home.store_path()) as store:
        earlier = store.run(run_id)
        request, own = store.request(earlier.id), store.references(earlier.id)
    if earlier.status == "running":
        raise InputError(f"Run {earlier.id} is going on. Wait for it to end.")
    new = _new_facts(open_questions(earlier), answers or {}, facts)
    if seed is None and (new or attachments or references):
        # The same seed keeps the reading order, so that less differs by chance. With nothing new, it would repeat.
        seed = earlier.seed
    request = _with(request, new, attachments, seed)
    prepared = wiring.prepare(request, references or _still_here(own, request), offline=offline)
    added = f"{counted(len(new), 'new fact')} and {counted(len(attachments), 'new file')}"
    prepared.plan.notes.insert(0, f"This repeats run {earlier.id}, with {added}.")
    return prepared, Rerun(earlier, tuple(new), tuple(dict.fromkeys(file.name for file in attachments)))


def _are_the_same(seated: Sequence[Model], references: list[str], used: Sequence[UsedModel]) -> bool:
    """A file that was moved keeps its name."""
    names = {model.ref: model.name for model in used}
    now, before = list(dict.fromkeys(seated)), list(dict.fromkeys(references))
    return len(now) == len(before) and all(
        model.ref == ref or model.name == names.get(ref) for model, ref in zip(now, before, strict=True)
    )


def _new_facts(questions: list[str], answers: Mapping[int, str], facts: Sequence[str]) -> list[str]:
    for number in answers:
        if not 1 <= number <= len(questions):
            remedy = f"Give a number from 1 to {len(questions)}." if questions else "Give it as a fact, with --fact."
            raise InputError(f"This run has no question {number} to answer. {remedy}")
    if not all(map(str.strip, [*answers.values(), *facts])):
        raise InputError("A fact or an answer is empty. Write it out or remove it.")
    # No label joins the two, since it would be in English and the question may not be.
    answered = [f"{text.one_line(questions[n - 1])} — {answer.strip()}" for n, answer in sorted(answers.items())]
    return list(dict.fromkeys([*answered, *map(str.strip, facts)]))


def _with(request: Request, facts: list[str], files: Sequence[Attachment], seed: int | None) -> Request:
    if facts and isinstance(request, CompareRequest) and request.questions:
        raise InputError("A set of questions takes no new facts. Attach them as a file, or change the set.")
    replaced = {file.name for file in files}
    kept = [file for file in request.attachments if file.name not in replaced]
    fields = dict(request) | {"attachments": (*kept, *files), "seed": seed}
    if isinstance(request, AuditRequest):
        fields["constraints"] = (*request.constraints, *facts)
    else:
        fields["question"] = "\n\n".join([request.question, *facts])
    # A blind comparison must not repeat the letters that the earlier vote revealed.
    fields.pop("deal", None)
    return type(request).build(**fields)


def _still_here(references: list[str], request: Request) -> list[str]:
    if references and needs_models(request):
        try:
            resolve_models(references, Settings.load())
        except InputError as error:
            cause = text.sentences(str(error))[0]
            raise InputError(f"{cause} Make the run's model available again, or name others with -m.") from None
    return references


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
