"""Compares a rerun with the earlier run. Code does it, by wording: no model is asked."""

from collections.abc import Sequence

from counterpanel_engine import text
from counterpanel_engine.origins import Rerun
from counterpanel_engine.positions import Count
from counterpanel_engine.protocols.panel.result import PanelResult
from counterpanel_engine.protocols.review.result import ReviewResult
from counterpanel_engine.runs import (
    AnswerRun,
    AuditRun,
    CompareRun,
    Difference,
    PanelRun,
    RerunRecord,
    ReviewRun,
    Run,
    UsedModel,
)

Findings = dict[str, list[str]]
"""A result's main points, as lines of text under the name of each."""


def link(rerun: Rerun, seed: int, models: Sequence[UsedModel]) -> RerunRecord:
    earlier = rerun.earlier
    if earlier.models:
        same_models = {each.sha256 or each.ref for each in earlier.models} == {m.sha256 or m.ref for m in models}
    else:
        same_models = {seat.model for seat in earlier.seats} == {model.name for model in models}
    facts, files = list(rerun.facts), list(rerun.files)
    return RerunRecord(of=earlier.id, facts=facts, files=files, same_models=same_models, same_seed=earlier.seed == seed)


def findings(run: Run) -> Findings:
    """Empty without a result."""
    if isinstance(run, ReviewRun) and run.result:
        return _of_review(run.result)
    if isinstance(run, PanelRun) and run.result:
        return _of_panel(run.result)
    if isinstance(run, AuditRun) and run.result:
        return {"verdict": _some(run.verdict), "answer": _some(run.result.answer)}
    if isinstance(run, AnswerRun) and run.result:
        return {"answer": [run.result.answer]}
    if isinstance(run, CompareRun) and run.result and run.result.mode != "question":
        return {"right answers": [f"{each.model}: {each.correct or 0}" for each in run.result.models]}
    return {}


def compare(before: Findings, after: Findings) -> tuple[list[Difference], list[str]]:
    """The differences, and the names of the points that stayed the same."""
    changed, unchanged = [], []
    for what in (name for name in after if name in before):
        gone, new = _only_in(before[what], after[what], what), _only_in(after[what], before[what], what)
        if gone or new:
            changed.append(Difference(what=what, before=gone, after=new))
        else:
            unchanged.append(what)
    return changed, unchanged


def stated_confidence(run: Run) -> str | None:
    """The judge's or the facilitator's rating. An audit states its confidence as a verdict."""
    found = findings(run)
    return next(iter(found.get("confidence", found.get("verdict", []))), None)


def _of_review(result: ReviewResult) -> Findings:
    judgment = result.judgment
    rulings = judgment.rulings if judgment else []
    return {
        "verdict": [result.gate.verdict],
        "recommendation": [judgment.recommendation] if judgment else [],
        "confidence": [f"{judgment.confidence} of 5"] if judgment else [],
        "tally": _counted(result.blind_tally),
        "rulings": [f"{each.ruling.replace('_', ' ')}: {each.conclusion}" for each in rulings],
        "blockers": result.gate.blockers,
        "questions": judgment.questions if judgment else [],
    }


def _of_panel(result: PanelResult) -> Findings:
    conclusion = result.conclusion
    return {
        "conclusion": [conclusion.position] if conclusion else [],
        "confidence": [f"{conclusion.confidence} of 5"] if conclusion else [],
        "blind tally": _counted(result.blind_tally),
        "final tally": _counted(result.final_tally),
    }


def _counted(counts: Sequence[Count]) -> list[str]:
    return [f"{len(count.holders)} for “{count.position}”" for count in counts]


def _some(line: str | None) -> list[str]:
    return [] if line is None else [line]


def _only_in(ours: list[str], theirs: list[str], what: str) -> list[str]:
    # An answer may be code or a unit, in which case and spacing count.
    key = str.strip if what == "answer" else text.wording
    known = set(map(key, theirs))
    return [line for line in ours if key(line) not in known]
