"""A claim about every case: it is answered again, and a case that breaks it is searched for."""

from collections.abc import Callable
from functools import cache, partial

from counterpanel_engine.forms.base import Rejected
from counterpanel_engine.protocols.audit import contracts
from counterpanel_engine.protocols.audit.answer_shape import SEARCHES
from counterpanel_engine.protocols.audit.drafts import answer_in
from counterpanel_engine.protocols.audit.result import Counterexample, Probe
from counterpanel_engine.protocols.audit.routes.values import solve_blind
from counterpanel_engine.protocols.audit.solving import solution
from counterpanel_engine.protocols.audit.state import AuditState, Findings
from counterpanel_engine.protocols.audit.table import after_added_checks, agreement, borne_out, decide
from counterpanel_engine.rounds import prompts
from counterpanel_engine.rounds.session import Ask, SeatResult
from counterpanel_engine.sandbox.functions import CannotRun
from counterpanel_engine.sandbox.searches import Search, search


def search_for_a_breach(state: AuditState) -> Findings:
    answer_shape, run = state.answer_shape, cache(search)
    probers = state.probers_with("search", first=answer_shape.probe)
    usable = partial(_check, state, run)
    asks = [
        Ask(seat, prompts.render("audit/search", method=how), contracts.search_form(answer_shape), usable)
        for seat, _, how in probers
    ]
    solved, *searched = solve_blind(state, asks)
    draft, resolve = state.drafted().answer, solution(solved, answer_shape)
    again = resolve.answer if resolve else None
    read = [_read(state, outcome, method, run) for outcome, (_, method, _) in zip(searched, probers, strict=True)]
    first, *added = probes = [probe for probe, _ in read]
    decision = decide(draft, again, first.answer if first else None, "text")
    decision = after_added_checks(decision, [probe for probe in added if probe])
    counterexample = None
    for probe, breach in reversed(read):
        # A case that breaks the claim is no counterexample to a draft that says so, or whose stand is unclear.
        if probe and breach and probe.agreement == "disagree" and draft in ("yes", "no"):
            probe.agreement, counterexample = "disagree-counterexample", breach
            decision = borne_out(again if again == probe.answer else None)
    return Findings(decision, answer_shape.probe, resolve, agreement(draft, again, "text"), probes, counterexample)


def _check(state: AuditState, run: Callable[[str], Search], written: contracts.Searched) -> None:
    if written.approach != "nothing" and answer_in(written.answer, state.answer_shape) not in ("yes", "no"):
        raise Rejected("the answer was not yes or no")
    if written.approach == "program":
        try:
            run(written.program)
        except CannotRun as why:
            raise Rejected(f"the program failed with {str(why)!r}") from None


def _read(
    state: AuditState, outcome: SeatResult[contracts.Searched], method: str, run: Callable[[str], Search]
) -> tuple[Probe | None, Counterexample | None]:
    if (written := outcome.value) is None:
        return None, None
    kind = method if method in SEARCHES else state.answer_shape.probe
    objection, output, breach = written.case or None, "", None
    if written.approach == "program":
        ran = run(written.program)
        output = (
            f"{ran.first_failure} is False."
            if ran.failed
            else f"The claim held on {ran.held:,} inputs and failed on none."
        )
        if ran.failed and ran.held:
            breach = Counterexample(input=ran.first_failure, expected="True", actual="False", found_by=kind)
        elif ran.failed:
            objection = f"{ran.first_failure} is False, but so is every input tried, so the program may be at fault."
    answer = (breach or objection) and answer_in(written.answer, state.answer_shape)
    probe = Probe(
        kind=kind,
        method=method,
        answer=answer or "",
        program=written.program,
        output=output,
        model=outcome.author.name,
        agreement=agreement(state.drafted().answer, answer, "text"),
        objection=objection,
    )
    return probe, breach
