"""Prepares a stored run to be run again. Give the two results to `wiring.carry_out`. For any thread."""

from collections.abc import Mapping, Sequence

from counterpanel import home, wiring
from counterpanel.references import still_here
from counterpanel_engine import text
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.origins import Rerun
from counterpanel_engine.requests import AuditRequest, CompareRequest, Request
from counterpanel_engine.runs import ReviewRun, Run
from counterpanel_engine.store.store import open_store
from counterpanel_engine.wording import counted
from counterpanel_models.errors import InputError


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
    prepared = wiring.prepare(request, references or still_here(own, request), offline=offline)
    added = f"{counted(len(new), 'new fact')} and {counted(len(attachments), 'new file')}"
    prepared.plan.notes.insert(0, f"This repeats run {earlier.id}, with {added}.")
    return prepared, Rerun(earlier, tuple(new), tuple(dict.fromkeys(file.name for file in attachments)))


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
