"""The protocols as functions. Each blocks until its run has ended and been stored."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from counterpanel import wiring
from counterpanel_engine.equivalence import Shape
from counterpanel_engine.material.attachments import read_attachment
from counterpanel_engine.material.conversations import read_conversation
from counterpanel_engine.material.given_tests import GivenTest, read_tests, tests_from
from counterpanel_engine.material.text_files import read_text_file
from counterpanel_engine.plan import Plan
from counterpanel_engine.protocols.audit.intake import audit_request
from counterpanel_engine.protocols.compare.intake import compare_request
from counterpanel_engine.protocols.review.protocol import EditSpecialists
from counterpanel_engine.protocols.review.result import Specialist
from counterpanel_engine.requests import PanelRequest, Request, ReviewRequest, Route, specialist_count
from counterpanel_engine.runs import AnswerRun, AuditRun, CompareRun, PanelRun, ReviewRun, Run
from counterpanel_engine.suggestion import Suggestion, suggest
from counterpanel_models.errors import Cancelled
from counterpanel_models.remote.manual import Desk

__all__ = [
    "AnswerRun",
    "AuditRun",
    "CompareRun",
    "PanelRun",
    "Plan",
    "ReviewRun",
    "Specialist",
    "ask",
    "audit",
    "compare",
    "panel",
    "review",
]

Reference = str | os.PathLike[str]
Paths = Reference | Sequence[Reference]
Confirm = Callable[[Plan], bool]
Manual = Callable[[str], str]
"""Takes a manual seat's prompt and gives its reply."""


def review(
    question: str,
    *,
    options: Sequence[str] = (),
    preset: str = "simple",
    specialists: int | None = None,
    edit_specialists: EditSpecialists | None = None,
    attach: Paths = (),
    models: Paths = (),
    seed: int | None = None,
    language: str | None = None,
    offline: bool = False,
    confirm: Confirm | None = None,
    manual: Manual | None = None,
) -> ReviewRun:
    """Reviews a decision. `edit_specialists` gets the hired specialists and returns those who sit."""
    count = specialist_count(preset, specialists)
    request = ReviewRequest.build(**_shared(question, attach, seed, language), options=options, specialists=count)
    return cast(ReviewRun, _run(request, models, offline, confirm, manual, edit_specialists))


def panel(
    question: str,
    *,
    options: Sequence[str] = (),
    panelists: int = 2,
    quick: bool = False,
    attach: Paths = (),
    models: Paths = (),
    seed: int | None = None,
    language: str | None = None,
    offline: bool = False,
    confirm: Confirm | None = None,
    manual: Manual | None = None,
) -> PanelRun:
    """Has a contested question debated."""
    request = PanelRequest.build(
        **_shared(question, attach, seed, language), options=options, panelists=panelists, quick=quick
    )
    return cast(PanelRun, _run(request, models, offline, confirm, manual))


def audit(
    problem: str | None = None,
    *,
    draft: str | None = None,
    draft_from: str | None = None,
    route: Route | None = None,
    shape: Shape | None = None,
    tests: Reference | Sequence[Mapping[str, object]] | None = None,
    conversation: str | Sequence[Mapping[str, object]] | None = None,
    constraints: Sequence[str] = (),
    checks: int = 2,
    attach: Paths = (),
    models: Paths = (),
    seed: int | None = None,
    language: str | None = None,
    offline: bool = False,
    confirm: Confirm | None = None,
    manual: Manual | None = None,
) -> AuditRun:
    """Checks an answer or code. Without a draft, a model writes one. `conversation` is messages, or their text."""
    request = audit_request(
        None if conversation is None else read_conversation(conversation),
        **_shared(problem, attach, seed, language),
        draft=draft,
        draft_from=draft_from,
        route=route,
        shape=shape,
        tests=None if tests is None else _tests(tests),
        constraints=constraints,
        checks=checks,
    )
    return cast(AuditRun, _run(request, models, offline, confirm, manual))


def ask(
    question: str,
    *,
    options: Sequence[str] = (),
    attach: Paths = (),
    models: Paths = (),
    seed: int | None = None,
    language: str | None = None,
    offline: bool = False,
    confirm: Confirm | None = None,
    manual: Manual | None = None,
) -> ReviewRun | PanelRun | AuditRun | AnswerRun:
    """Runs what the question's stakes call for. The plan's `kind` and `suggested_because` say what and why."""
    run = _run(suggest(options, **_shared(question, attach, seed, language)), models, offline, confirm, manual)
    return cast(ReviewRun | PanelRun | AuditRun | AnswerRun, run)


def compare(
    question: str | None = None,
    *,
    questions: Reference | None = None,
    specialists: int | None = None,
    attach: Paths = (),
    models: Paths = (),
    seed: int | None = None,
    language: str | None = None,
    offline: bool = False,
    confirm: Confirm | None = None,
    manual: Manual | None = None,
) -> CompareRun:
    """Puts one question to several models, or scores them on `questions`: a file, or a built-in set's name."""
    source = None if questions is None else os.fspath(questions)
    request = compare_request(source, **_shared(question, attach, seed, language), specialists=specialists)
    return cast(CompareRun, _run(request, models, offline, confirm, manual))


def _shared(question: str | None, attach: Paths, seed: int | None, language: str | None) -> dict[str, Any]:
    attachments = [read_attachment(path) for path in _listed(attach)]
    return {"question": question, "attachments": attachments, "seed": seed, "language": language}


def _tests(given: Reference | Sequence[Mapping[str, object]]) -> tuple[GivenTest, ...]:
    if isinstance(given, str | os.PathLike):
        return read_tests(read_text_file(os.fspath(given)), os.fspath(given))
    return tests_from(given)


def _listed(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _run(
    request: Request | Suggestion,
    models: Paths,
    offline: bool,
    confirm: Confirm | None,
    manual: Manual | None,
    edit_specialists: EditSpecialists | None = None,
) -> Run:
    prepared = wiring.prepare(request, _listed(models), offline=offline)
    if confirm and not confirm(prepared.plan):
        raise Cancelled("The plan was declined.")
    prepared = wiring.fetch_missing(prepared, lambda *_: None)
    if manual is None:
        return wiring.carry_out(prepared, lambda _: None, edit_specialists=edit_specialists)
    desk = Desk()
    listener = wiring.attending(desk, manual, lambda _: None)
    return wiring.carry_out(prepared, listener, edit_specialists=edit_specialists, desk=desk)
