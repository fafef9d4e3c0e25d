"""An answer that can be worked out: it is solved again, and recomputed by a program."""

from collections.abc import Sequence
from typing import Any

from counterpanel_engine.protocols.audit.roster import SOLVE
from counterpanel_engine.protocols.audit.solving import Recomputation, solution, solver_ask
from counterpanel_engine.protocols.audit.state import AuditState, Findings
from counterpanel_engine.protocols.audit.table import after_added_checks, agreement, decide, probe_agreement
from counterpanel_engine.rounds import prompts
from counterpanel_engine.rounds.session import Ask, SeatResult


def recompute(state: AuditState) -> Findings:
    answer_shape = state.answer_shape
    programs, asks = [], []
    for seat, method, instruction in state.probers_with("recompute"):
        programs.append(Recomputation(answer_shape, method, {}))
        task = prompts.render(
            "audit/program", answer_shape=answer_shape, method=instruction, tables={}, measuring=False
        )
        asks.append(programs[-1].ask(seat, task))
    solved, *computed = solve_blind(state, asks)
    draft, resolve = state.drafted().answer, solution(solved, answer_shape)
    first, *added = probes = [program.probe(outcome) for program, outcome in zip(programs, computed, strict=True)]
    again, reading = resolve.answer if resolve else None, (answer_shape.shape, answer_shape.problem)
    for probe in filter(None, probes):
        probe.agreement = probe_agreement(draft, again, probe.answer, *reading)
    decision = decide(draft, again, first.answer if first else None, *reading)
    return Findings(
        after_added_checks(decision, [probe for probe in added if probe]),
        "recompute",
        resolve,
        agreement(draft, again, *reading),
        probes,
    )


def solve_blind(state: AuditState, probes: Sequence[Ask[Any]], passages: Sequence[str] = ()) -> list[SeatResult[Any]]:
    """The re-solve, then the probes. A drafter sits in the same round, so they cannot see what it writes."""
    drafting = [solver_ask(state, seat) for seat in state.roster.drafter if state.draft is None]
    outcomes = state.ask_blind(SOLVE, [*drafting, solver_ask(state, state.roster.resolver[0], passages), *probes])
    if drafting:
        state.draft = solution(outcomes.pop(0), state.answer_shape)
    return outcomes
