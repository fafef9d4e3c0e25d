"""Plans a stored run again, with what the user has learnt since."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from counterpanel.service.references import still_here
from counterpanel.service.runs import PlannedRun, Terms, plan_for
from counterpanel.userdata import home
from counterpanel_engine import text
from counterpanel_engine.domain.request import Request
from counterpanel_engine.domain.run import Rerun
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.protocols.registry import PROTOCOLS
from counterpanel_engine.store.store import open_store
from counterpanel_engine.text.display import counted
from counterpanel_models.errors import InputError, Remedy


def plan_rerun(
    run_id: str,
    terms: Terms,
    *,
    facts: Sequence[str] = (),
    answers: Mapping[int, str] | None = None,
    attachments: Sequence[Attachment] = (),
    seed: int | None = None,
) -> PlannedRun:
    """`answers` are to the run's open questions, from 1. An attachment replaces a stored one of the same name."""
    with open_store(home.store_path()) as store:
        earlier = store.run(run_id)
        request, own = store.request(earlier.id), store.references(earlier.id)
    if earlier.status == "running":
        raise InputError(f"Run {earlier.id} is going on. Wait for it to end.")
    new = _new_facts(earlier.open_questions, answers or {}, facts)
    if seed is None and (new or attachments or terms.references):
        # The same seed keeps the reading order, so that less differs by chance. With nothing new, it would repeat.
        seed = earlier.seed
    setup = PROTOCOLS[earlier.kind].prepare(_with(request, new, attachments, seed))
    if terms.references:
        setup = setup.changed(seats_by_ability=False)
    planned = plan_for(setup, replace(terms, references=terms.references or still_here(own, setup)))
    added = f"{counted(len(new), 'new fact')} and {counted(len(attachments), 'new file')}"
    planned = planned.amended(notes=[f"This repeats run {earlier.id}, with {added}.", *planned.plan.notes])
    return replace(planned, origin=Rerun(earlier, tuple(new), tuple(dict.fromkeys(file.name for file in attachments))))


def _new_facts(questions: list[str], answers: Mapping[int, str], facts: Sequence[str]) -> list[str]:
    for number in answers:
        if not 1 <= number <= len(questions):
            cause = f"This run has no question {number} to answer."
            if questions:
                raise InputError(f"{cause} Give a number from 1 to {len(questions)}.")
            raise InputError(cause, Remedy.GIVE_AS_FACT)
    if not all(map(str.strip, [*answers.values(), *facts])):
        raise InputError("A fact or an answer is empty. Write it out or remove it.")
    # No label joins the two, since it would be in English and the question may not be.
    answered = [f"{text.one_line(questions[n - 1])} — {answer.strip()}" for n, answer in sorted(answers.items())]
    return list(dict.fromkeys([*answered, *map(str.strip, facts)]))


def _with(request: Request, facts: list[str], files: Sequence[Attachment], seed: int | None) -> Request:
    replaced = {file.name for file in files}
    kept = [file for file in request.attachments if file.name not in replaced]
    return type(request).build(**request.fields_for_rerun(facts) | {"attachments": (*kept, *files), "seed": seed})
