"""What every prompt of a run starts with."""

from counterpanel_engine import prompts
from counterpanel_engine.figures.check import wrong_sums
from counterpanel_engine.language import language_of
from counterpanel_engine.requests import CompareRequest, Request, ReviewRequest

_IN_THE_BRIEF = ("question", "options", "attachments", "messages", "constraints")


def brief(request: Request, *, checked: bool = True) -> str:
    """An audit's draft is never passed to it. If `checked`, it names a decision's wrong sums."""
    parts = {name: getattr(request, name, ()) for name in _IN_THE_BRIEF}
    parts["wrong_sums"] = wrong_sums(request.question) if checked and isinstance(request, ReviewRequest) else []
    return prompts.render(f"{request.kind}/brief", language=request.language or language_asked_in(request), **parts)


def language_asked_in(request: Request) -> str | None:
    questions = request.questions if isinstance(request, CompareRequest) else ()
    return language_of("\n".join(each.text for each in questions[:20]) or request.question)
