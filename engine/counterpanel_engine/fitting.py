"""Reduces what the models are shown of each file, so that the largest prompt fits every model."""

from collections.abc import Sequence

from counterpanel_engine.material.excerpts import FEWEST_BYTES, reduced, shares, size_of
from counterpanel_engine.requests import AuditRequest, Request
from counterpanel_engine.sizing import Inspect, estimated_inspection, inspections, needs, rounds_of
from counterpanel_models import machine
from counterpanel_models.port import Model

MOST_TOKENS = 30_000
"""Of files in a prompt."""
REMOTE_TOKENS = 8_000
"""A remote model's context is not known, and every call sends the files again."""
READING_SECONDS, FEWEST_LOCAL_TOKENS = 180, 2_000
"""A local model gets what it reads in this time, but no less than this."""
_MOST_BYTES_A_TOKEN = 6
_AIM = 0.95
_TRIES = 8


def fit_attachments(request: Request, models: Sequence[Model], inspect: Inspect) -> Request:
    """If the least that is worth showing does not fit either, the plan refuses it."""
    if not request.attachments or not (rounds := rounds_of(request, models)):
        return request
    bare = inspections(request.model_copy(update={"attachments": ()}), models, estimated_inspection)
    ceiling = min(min(_allowance(model), model.context or MOST_TOKENS) for model in bare)
    room = ceiling * _MOST_BYTES_A_TOKEN
    for _ in range(_TRIES):
        fitted = _within(request, room)
        seen = inspections(fitted, models, inspect)
        # Any model may come to stand in for the seat that needs the most.
        beyond_the_brief = max(need.tokens - seen[need.seat.model].prompt_tokens for need in needs(rounds, seen))
        share = 1.0
        for model, inspection in seen.items():
            taken = max(inspection.prompt_tokens - bare[model].prompt_tokens, 1)
            spare = model.context - beyond_the_brief - inspection.prompt_tokens if model.context else MOST_TOKENS
            share = min(share, min(_allowance(model), taken + spare) / taken)
        if share >= 1 or room <= FEWEST_BYTES:
            break
        room = int(min(room, sum(size_of(file.shown) for file in fitted.attachments)) * share * _AIM)
    return fitted


def _allowance(model: Model) -> int:
    if not model.is_local:
        return REMOTE_TOKENS
    seconds = machine.seconds_to_read(model, MOST_TOKENS)
    return max(int(MOST_TOKENS * READING_SECONDS / max(seconds, READING_SECONDS)), FEWEST_LOCAL_TOKENS)


def _within(request: Request, room: int) -> Request:
    # Never the draft: the passages would tell a blind seat what it says.
    asked = request.problem if isinstance(request, AuditRequest) else request.question
    asked = "\n".join([asked, *getattr(request, "options", ())])
    given = shares([size_of(file.text) for file in request.attachments], max(room, 0))
    files = tuple(reduced(file, asked, share) for file, share in zip(request.attachments, given, strict=True))
    return request.model_copy(update={"attachments": files})
