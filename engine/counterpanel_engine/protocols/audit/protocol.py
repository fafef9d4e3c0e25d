"""The `full` route for numeric answers: the problem is worked again, twice, without the draft."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from counterpanel_engine import prompts
from counterpanel_engine.equivalence import final_value
from counterpanel_engine.forms.base import Rejected
from counterpanel_engine.hearing import Ask, Hearing, Outcome
from counterpanel_engine.protocols.audit import contracts
from counterpanel_engine.protocols.audit.result import AuditResult, Probe, Solution
from counterpanel_engine.protocols.audit.table import audit_line, decide
from counterpanel_engine.protocols.base import Ending, Round
from counterpanel_engine.requests import AuditRequest
from counterpanel_engine.sandbox import run_program
from counterpanel_engine.seating import Seat, Usher, independence
from counterpanel_models.errors import InputError
from counterpanel_models.port import Model

SOLVE = "Solve in isolation"
_ROUTE_REASON = "The answer is a number, so it is solved again and recomputed by a program."


def _bench(request: AuditRequest, models: Sequence[Model]) -> list[Seat]:
    usher = Usher(models)
    drafter = [usher.seat("drafter")] if request.draft is None else []
    return [*drafter, usher.seat("resolver", "Re-solver"), usher.seat("prober")]


def rounds(request: AuditRequest, models: Sequence[Model]) -> list[Round]:
    return [Round(SOLVE, _bench(request, models), 0, contracts.solution_form().group.tokens, blind=True)]


def users_draft(request: AuditRequest) -> Solution | None:
    if request.draft is None:
        return None
    if (answer := final_value(request.draft)) is None:
        raise InputError(
            "An audit checks a numeric answer, and the draft has no single final number. "
            "End it with a line such as 'Answer: 42'."
        )
    return Solution(answer=answer, working=request.draft, model=None)


def run(request: AuditRequest, hearing: Hearing) -> Ending[AuditResult]:
    execute = cache(run_program)

    def program_gives_a_number(written: contracts.Computed) -> None:
        ran = execute(written.program)
        if ran.value is None:
            raise Rejected(f"the program failed with {ran.error!r}")
        if final_value(ran.value) is None:
            raise Rejected("the last line that the program printed was not one number")

    # The drafter sits in the same round as the checks, so they cannot see a draft that does not exist yet.
    asks: list[Ask[Any]] = [
        Ask(seat, prompts.render("audit/program"), contracts.program_form(), program_gives_a_number)
        if seat.role == "prober"
        else Ask(seat, prompts.render(f"audit/{seat.role}"), contracts.solution_form(), _answer_is_a_number)
        for seat in _bench(request, hearing.models)
    ]
    outcomes = hearing.ask_many(SOLVE, asks)
    *drafted, solved, computed = outcomes
    authors = [outcome.author for outcome in outcomes if outcome.value]
    draft = _solution(drafted[0]) if drafted else users_draft(request)
    if draft is None:
        return Ending(None, authors, failure="No model wrote a usable draft.")
    resolve, probe = _solution(solved), None
    if computed.value:
        ran = execute(computed.value.program)
        probe = Probe(
            kind="recompute",
            answer=final_value(ran.value or "") or "",
            program=computed.value.program,
            output=ran.output,
            model=computed.author.name,
        )
    values = (draft.answer, resolve.answer if resolve else None, probe.answer if probe else None)
    decision = decide(*values)
    # With or without a drafter among them, a second known family means that some check is a stranger to the draft.
    drafter_known = not drafted or drafted[0].author.family is not None
    warnings = [] if drafter_known and independence(authors) == "families" else ["perplexity"]
    if warnings:
        hearing.warn("perplexity", "No check is known to come from a second model family, so they may share errors.")
    result = AuditResult(
        answer=decision.answer,
        reason=decision.reason,
        route="full",
        route_reason=_ROUTE_REASON,
        shape=request.shape,
        draft=draft,
        resolve=resolve,
        probe=probe,
        audit_line=audit_line(*values, decision.verdict, warnings),
    )
    return Ending(result, authors, decision.verdict, failure=None if decision.verdict else decision.reason)


def _answer_is_a_number(written: contracts.Worked) -> None:
    if final_value(written.answer) is None:
        raise Rejected("the answer was not one number")


def _solution(outcome: Outcome[contracts.Worked]) -> Solution | None:
    if (written := outcome.value) is None:
        return None
    return Solution(answer=final_value(written.answer) or "", working=written.working, model=outcome.author.name)
