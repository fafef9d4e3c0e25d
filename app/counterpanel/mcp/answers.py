"""Cuts a plan or a run down to what an agent can act on. Every word of it costs room in the agent's context."""

from collections.abc import Mapping
from typing import Any

from counterpanel_engine.domain.plan import Plan

_LONGEST_TEXT = 4000
_MOST_ITEMS = 20
_OF_A_FINDING = ("kind", "status", "text", "quote", "where", "working")
_GRAVEST_FIRST = ("proven", "upheld", "open")
_OF_A_PLAN = {"kind", "calls", "minutes", "independence", "leaves_machine", "notes", "warnings", "suggested_because"}
_OF_A_RUN = ("independence", "error", "warnings", "limits", "calls", "seconds")
# Where each key of the answer lies in a run's `result`, by kind.
_OF_A_RESULT = {
    "check": {"summary": "summary", "unsure_because": "unsure_because", "untested": "untested"},
    "audit": {
        "answer": "answer",
        "reason": "reason",
        "counterexample": "counterexample",
        "resolve": "resolve.answer",
        "probe": "probe.answer",
        "objection": "probe.objection",
        "tests": "tests",
        "measured": "measured",
        "restatement": "restatement",
        "failure_modes": "failure_modes",
        "audit_line": "audit_line",
    },
    "review": {
        "summary": "summary",
        "reason": "gate.reason",
        "recommendation": "judgment.recommendation",
        "confidence": "judgment.confidence",
        "blockers": "gate.blockers",
        "conditions": "judgment.blocker_answers",
        "questions": "judgment.questions",
        "hard_stop": "judgment.hard_stop",
        "small_print": "small_print",
        "opinions": "opinions",
    },
    "panel": {
        "conclusion": "conclusion.position",
        "reason": "conclusion.reasoning",
        "confidence": "conclusion.confidence",
        "minority_view": "conclusion.minority_view",
        "would_reverse": "conclusion.would_reverse",
        "disagreements": "disagreements",
        "blind_tally": "blind_tally",
        "final_tally": "final_tally",
    },
    "answer": {"answer": "answer"},
}


def compact_plan(plan: Plan) -> dict[str, Any]:
    seats = [seat for each in plan.rounds for seat in each.seats]
    models = [{"model": name, "family": family} for name, family in {seat.model: seat.family for seat in seats}.items()]
    return _clipped(plan.model_dump(mode="json", include=_OF_A_PLAN) | {"models": models})


def compact_verdict(run: Mapping[str, Any], *, passed: bool) -> dict[str, Any]:
    """From a run's JSON. Past the findings, what is empty is left out."""
    result = run.get("result") or {}
    if result.get("judge_is_too_small"):
        # As on page one, nothing of its debate is passed on as advice.
        result = result | {"judgment": None, "gate": result["gate"] | {"blockers": []}}
    findings = [each for each in result.get("findings", []) if each["status"] in _GRAVEST_FIRST]
    findings.sort(key=lambda each: _GRAVEST_FIRST.index(each["status"]))
    found = {"findings": [{key: each.get(key) for key in _OF_A_FINDING} for each in findings]}
    parts = {
        **{key: _at(result, path) for key, path in _OF_A_RESULT.get(run["kind"], {}).items()},
        "models": list(dict.fromkeys(seat["model"] for seat in run.get("seats", []))),
        **{key: run.get(key) for key in _OF_A_RUN},
    }
    heading = {key: run[key] for key in ("id", "kind", "status", "verdict")} | {"passed": passed}
    filled = {key: part for key, part in parts.items() if part not in (None, "", [])}
    return heading | _clipped((found if "findings" in result else {}) | filled)


def _at(result: Any, path: str) -> Any:
    for key in path.split("."):
        result = (result or {}).get(key)
    return result


def _clipped(parts: dict[str, Any]) -> dict[str, Any]:
    """Whatever is cut says so."""
    left_out = {key: len(part) - _MOST_ITEMS for key, part in parts.items() if isinstance(part, list)}
    counts = {f"{key}_left_out": count for key, count in left_out.items() if count > 0}
    return {key: _shortened(part) for key, part in parts.items()} | counts


def _shortened(part: Any) -> Any:
    if isinstance(part, dict):
        return _clipped(part)
    if isinstance(part, list):
        return list(map(_shortened, part[:_MOST_ITEMS]))
    if isinstance(part, str) and len(part) > _LONGEST_TEXT:
        return f"{part[:_LONGEST_TEXT]} [{len(part) - _LONGEST_TEXT:,} more characters are left out]"
    return part
