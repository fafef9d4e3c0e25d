"""No single right answer: ways to fail are listed blind, and the proposal is then held against each."""

from typing import Any

from counterpanel_engine import text
from counterpanel_engine.material.sources import Material
from counterpanel_engine.protocols.audit import contracts
from counterpanel_engine.protocols.audit.result import FailureMode, Solution
from counterpanel_engine.protocols.audit.roster import ASSESS, LIST
from counterpanel_engine.protocols.audit.state import AuditState, Findings
from counterpanel_engine.protocols.audit.table import Decision
from counterpanel_engine.rounds import prompts
from counterpanel_engine.rounds.session import Ask
from counterpanel_resources import load


def list_failure_modes(state: AuditState) -> Findings:
    roster, lenses = state.roster, load("probes")["design"]
    asks: list[Ask[Any]] = [
        Ask(seat, prompts.render("audit/proposal"), contracts.restating(contracts.proposal_form(), False))
        for seat in roster.drafter
    ]
    for seat, lens in zip(roster.resolver + roster.probers, lenses.values(), strict=False):
        form = contracts.restating(contracts.modes_form(), state.restates(seat))
        asks.append(Ask(seat, prompts.render("audit/modes", lens=lens, count=contracts.MODES_IN_A_LIST), form))
    outcomes = state.ask_blind(LIST, asks)
    if roster.drafter and (proposed := outcomes.pop(0)).value:
        written = proposed.value.answer
        state.draft = Solution(answer=written, working=written, model=proposed.author.name)
    proposal = state.drafted().working
    modes = [
        FailureMode(lens=lens, model=outcome.author.name, **mode.model_dump())
        for outcome, lens in zip(outcomes, lenses, strict=False)
        if outcome.value
        for mode in outcome.value.failure_modes
    ]
    if modes:
        _assess(state, proposal, modes)
    return Findings(Decision("unverified", None, _summary(modes)), failure_modes=modes)


def _assess(state: AuditState, proposal: str, modes: list[FailureMode]) -> None:
    session, seat = state.session, state.roster.assessor[0]
    if state.drafter:
        seat = session.outsider(seat, [state.drafter])
    task = prompts.render("audit/assess", proposal=proposal, modes=modes)
    form = contracts.assessment_form([mode.name for mode in modes], list(dict.fromkeys(text.sentences(proposal))))
    if (assessed := session.ask(ASSESS, Ask(seat, task, form)).value) is None:
        return
    words = Material(proposal)
    for mode, held in zip(modes, assessed.assessments, strict=True):
        passage = words.find(held.quote)
        # Only words that the proposal really has can close a failure mode.
        mode.standing = held.standing if passage else "open"
        mode.reason, mode.quote = held.reason, passage.text if passage else None
        if held.quote and not passage:
            mode.reason += " (It cited words that the proposal does not have.)"


def _summary(modes: list[FailureMode]) -> str:
    if not modes:
        return "No seat gave a usable list of ways to fail."
    if modes[0].standing is None:
        return f"{len(modes)} ways to fail were listed, but no seat held the proposal against them."
    unmet = sum(mode.standing == "open" for mode in modes)
    return f"Of {len(modes)} ways to fail that were listed blind, one model finds {unmet} open."
