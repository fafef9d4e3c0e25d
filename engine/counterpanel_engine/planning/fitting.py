"""Reduces what the models are shown of each file, so that the largest prompt fits every model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from counterpanel_engine.domain.protocol import Setup
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.excerpts import FEWEST_BYTES, reduced, shares, size_of
from counterpanel_engine.planning.sizing import Inspect, estimated_inspection, inspections, needs
from counterpanel_models.errors import InputError, Remedy
from counterpanel_models.port import Model
from counterpanel_models.system import machine

MOST_FILES = 100
MOST_TOKENS = 30_000
"""Of files in a local model's prompt."""
REMOTE_TOKENS, MOST_REMOTE_TOKENS = 8_000, 100_000
"""Where a remote model's context is not known, and where it is. Every call sends the files again."""
_TRUSTED_SHARE = 0.75
"""Of the room in a remote model's context, since its tokens are only estimated."""
READING_SECONDS, FEWEST_LOCAL_TOKENS = 180, 2_000
"""A local model gets what it reads in this time, but no less than this."""
_MOST_BYTES_A_TOKEN = 6
_AIM = 0.95
_TRIES = 8


def check_file_count(count: int) -> None:
    if count > MOST_FILES:
        raise InputError(f"A run takes up to {MOST_FILES} files, not {count:,}. Attach fewer, or join some into one.")


def fit_attachments(setup: Setup[Any], models: Sequence[Model], inspect: Inspect) -> Setup[Any]:
    """If the least that is worth showing does not fit either, the plan refuses it."""
    check_file_count(len(setup.request.attachments))
    if not setup.request.attachments or not (rounds := setup.rounds(models)):
        return setup
    bare = inspections(_showing(setup, ()), models, estimated_inspection)
    ceiling = min(min(_allowance(model), model.context or MOST_TOKENS) for model in bare)
    room = ceiling * _MOST_BYTES_A_TOKEN
    for _ in range(_TRIES):
        fitted = _within(setup, room)
        seen = inspections(fitted, models, inspect)
        # Any model may come to stand in for the seat that needs the most.
        beyond_the_brief = max(need.tokens - seen[need.seat.model].prompt_tokens for need in needs(rounds, seen))
        share = 1.0
        for model, inspection in seen.items():
            taken = max(inspection.prompt_tokens - bare[model].prompt_tokens, 1)
            spare = model.context - beyond_the_brief - inspection.prompt_tokens if model.context else MOST_TOKENS
            held = (taken + spare) * (1 if model.is_local else _TRUSTED_SHARE)
            share = min(share, min(_allowance(model), held) / taken)
        if share >= 1 or room <= FEWEST_BYTES:
            break
        room = int(min(room, sum(size_of(file.shown) for file in fitted.request.attachments)) * share * _AIM)
    for model, inspection in seen.items():
        taken = inspection.prompt_tokens - bare[model].prompt_tokens
        if not model.is_local and taken > _allowance(model):
            sizes = f"take about {taken:,} tokens, and {model.name} gets up to {_allowance(model):,}"
            raise InputError(f"Even cut short, these files {sizes}.", Remedy.STATE_CONTEXT)
    return fitted


def _allowance(model: Model) -> int:
    if not model.is_local:
        return MOST_REMOTE_TOKENS if model.context and not model.context_is_assumed else REMOTE_TOKENS
    seconds = machine.seconds_to_read(model, MOST_TOKENS)
    return max(int(MOST_TOKENS * READING_SECONDS / max(seconds, READING_SECONDS)), FEWEST_LOCAL_TOKENS)


def _within(setup: Setup[Any], room: int) -> Setup[Any]:
    files, subject = setup.request.attachments, setup.request.subject
    given = shares([size_of(file.text) for file in files], max(room, 0))
    return _showing(setup, tuple(reduced(file, subject, share) for file, share in zip(files, given, strict=True)))


def _showing(setup: Setup[Any], files: tuple[Attachment, ...]) -> Setup[Any]:
    return replace(setup, request=setup.request.model_copy(update={"attachments": files}))
