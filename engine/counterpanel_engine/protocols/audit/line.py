"""The audit line, and the warnings that it carries."""

from counterpanel_engine.protocols.audit.state import AuditState, Findings
from counterpanel_models import family

WARNINGS = {
    "falsification-unclear": "It is unclear what could disprove this answer, so no probe fits it well.",
    "perplexity": "No check is known to come from a second model family, so they may share errors.",
    "multi-turn": "The problem was pieced together from a conversation. Confirm the restatement, or correct and rerun.",
    "bypass-case": "This is a novel claim, a matter of taste, or something that models can invent alike and agree on.",
}


def warnings(state: AuditState, findings: Findings) -> list[str]:
    # A program that has nothing to calculate only prints what its writer recalls.
    recited = (
        state.triaged.route == "full" and findings.falsification == "recompute" and not state.answer_shape.calculable
    )
    recalled = findings.falsification is None and any(each.origin == "recalled" for each in findings.provenance)
    applies = {
        "falsification-unclear": findings.falsification is None or recited,
        "perplexity": bool(state.checkers or state.missing) and not _has_an_outside_check(state),
        "multi-turn": bool(state.request.messages),
        "bypass-case": state.triaged.beyond_checking or recited or recalled,
    }
    return [code for code in WARNINGS if applies[code]]


def audit_line(state: AuditState, findings: Findings) -> str:
    probe = next(iter(findings.probes), None)
    fields = {
        "falsification": findings.falsification or "unclear",
        "re-solve": findings.by_resolve,
        "probe": probe.agreement if probe else "N/A",
        "resolution": findings.decision.verdict or "N/A",
        "warnings": ",".join(warnings(state, findings)) or "none",
    }
    if state.tests and state.tests.not_run < state.tests.total:
        fields["test-coverage"] = f"{state.tests.passed}/{state.tests.total} given cases"
    return f"[audit; {'; '.join(f'{name}={value}' for name, value in fields.items())}]"


def _has_an_outside_check(state: AuditState) -> bool:
    families = {model.family for model in state.checkers if model.family}
    origin = state.drafter.family if state.drafter else family.identify({}, state.request.draft_from)
    # Of two families, at least one is not the draft's, whichever that is.
    return bool(families - {origin}) if origin else len(families) > 1
