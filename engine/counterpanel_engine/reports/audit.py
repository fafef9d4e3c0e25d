"""How an audit reads."""

from counterpanel_engine.protocols.audit.result import AuditResult, Solution
from counterpanel_engine.reports.blocks import Block, Blocks

_WEAKER = {
    "supported": "Two of three agree, which is weaker than confirmed.",
    "revised": "Two checks can share a mistake, so read their working before you adopt this answer.",
}


def summary(result: AuditResult, verdict: str | None) -> Blocks:
    if result.answer:
        yield Block("text", result.answer, "Answer")
    if verdict:
        yield Block("text", f"{result.reason} {_WEAKER.get(verdict, '')}".strip())
    for label, part in (("Draft", result.draft), ("Re-solve", result.resolve), ("Program", result.probe)):
        yield Block("item", f"{part.answer} ({part.model or 'yours'})" if part else "no usable reply", label)
    yield Block("text", f"{result.route}. {result.route_reason}", "Route")


def record(result: AuditResult) -> Blocks:
    yield from _working("Draft", result.draft)
    if result.resolve:
        yield from _working("Re-solve", result.resolve)
    if result.probe:
        yield Block("heading", "Program")
        yield Block("code", result.probe.program)
        yield Block("text", result.probe.output, "It printed")


def _working(title: str, solution: Solution) -> Blocks:
    yield Block("heading", title)
    yield Block("text", solution.working)
