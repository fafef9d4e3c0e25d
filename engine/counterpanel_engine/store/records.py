"""The parts of a run's record that follow from its request and its attempts."""

from collections.abc import Sequence
from typing import Any

from counterpanel_engine.domain.plan import Plan
from counterpanel_engine.domain.request import Request
from counterpanel_engine.domain.run import SeenFile, UsedModel
from counterpanel_engine.rounds.events import Attempt


def opening(request: Request, plan: Plan, models: Sequence[UsedModel]) -> dict[str, Any]:
    """What is known of a run before its first call."""
    files = [SeenFile(name=file.name, shown=file.shown, note=file.note) for file in request.attachments]
    if not plan.rounds:
        # Nothing has cut these down to a prompt's size.
        files = [SeenFile(name=file.name, shown="", note="No model was called, so none saw it.") for file in files]
    return {
        "kind": request.kind,
        "status": "running",
        "question": request.question,
        "seed": request.seed,
        "models": distinct(models),
        "attachments": files,
        "settings": request.listed_settings(),
    }


def distinct(models: Sequence[UsedModel]) -> list[UsedModel]:
    """A file that was stored before it had been hashed is not listed twice."""
    hashed = {model.ref for model in models if model.sha256}
    return list({(m.ref, m.sha256): m for m in models if m.sha256 or m.ref not in hashed}.values())


def filled_seats(attempts: Sequence[Attempt], planned: list[str]) -> list[dict[str, str | None]]:
    rounds = list(dict.fromkeys(attempt.round for attempt in attempts))
    # In the plan's order, not the order in which replies happened to arrive.
    used = sorted(
        (a for a in attempts if a.problem is None),
        key=lambda a: (rounds.index(a.round), [*planned, a.seat].index(a.seat)),
    )
    seats = {(a.seat, a.model): {"role": a.role, "label": a.seat, "model": a.model, "family": a.family} for a in used}
    return list(seats.values())
