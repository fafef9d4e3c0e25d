"""The protocols as functions. Each blocks until its run has ended and been stored."""

import os
from collections.abc import Callable, Sequence
from typing import cast

from counterpanel import wiring
from counterpanel_engine.plan import Plan
from counterpanel_engine.protocols.review.protocol import EditSpecialists
from counterpanel_engine.protocols.review.result import Specialist
from counterpanel_engine.requests import AuditRequest, PanelRequest, Request, ReviewRequest, specialist_count
from counterpanel_engine.runs import AuditRun, PanelRun, ReviewRun, Run
from counterpanel_models.errors import Cancelled

__all__ = ["AuditRun", "PanelRun", "Plan", "ReviewRun", "Specialist", "audit", "panel", "review"]

Reference = str | os.PathLike[str]
Confirm = Callable[[Plan], bool]


def review(
    question: str,
    *,
    options: Sequence[str] = (),
    preset: str = "simple",
    specialists: int | None = None,
    edit_specialists: EditSpecialists | None = None,
    models: Reference | Sequence[Reference] = (),
    seed: int | None = None,
    language: str | None = None,
    offline: bool = False,
    confirm: Confirm | None = None,
) -> ReviewRun:
    """Reviews a decision. `edit_specialists` gets the hired specialists and returns those who sit."""
    count = specialist_count(preset, specialists)
    request = ReviewRequest.build(question=question, options=options, specialists=count, seed=seed, language=language)
    return cast(ReviewRun, _run(request, models, offline, confirm, edit_specialists))


def panel(
    question: str,
    *,
    options: Sequence[str] = (),
    panelists: int = 2,
    quick: bool = False,
    models: Reference | Sequence[Reference] = (),
    seed: int | None = None,
    language: str | None = None,
    offline: bool = False,
    confirm: Confirm | None = None,
) -> PanelRun:
    """Has a contested question debated."""
    request = PanelRequest.build(
        question=question, options=options, panelists=panelists, quick=quick, seed=seed, language=language
    )
    return cast(PanelRun, _run(request, models, offline, confirm))


def audit(
    problem: str,
    *,
    draft: str | None = None,
    models: Reference | Sequence[Reference] = (),
    seed: int | None = None,
    language: str | None = None,
    offline: bool = False,
    confirm: Confirm | None = None,
) -> AuditRun:
    """Checks a numeric answer. Without a draft, a model writes one."""
    request = AuditRequest.build(question=problem, draft=draft, seed=seed, language=language)
    return cast(AuditRun, _run(request, models, offline, confirm))


def _run(
    request: Request,
    models: Reference | Sequence[Reference],
    offline: bool,
    confirm: Confirm | None,
    edit_specialists: EditSpecialists | None = None,
) -> Run:
    references = [models] if isinstance(models, str | os.PathLike) else models
    prepared = wiring.prepare(request, [os.fspath(reference) for reference in references], offline=offline)
    if confirm and not confirm(prepared.plan):
        raise Cancelled("The plan was declined.")
    prepared = wiring.fetch_missing(prepared, lambda *_: None)
    return wiring.carry_out(prepared, lambda _: None, edit_specialists=edit_specialists)
