"""Reduces what the models are shown of each file, so that every seat has a model with room for it."""

from collections.abc import Sequence
from typing import Any

from counterpanel_engine.domain.protocol import Round, Setup
from counterpanel_engine.material.excerpts import FEWEST_BYTES, reduced, shares, size_of
from counterpanel_engine.planning.sizing import Inspect, could_take, estimated_inspection, inspections, tokens_needed
from counterpanel_models.errors import InputError, Remedy
from counterpanel_models.port import Inspection, Model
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
    bare = inspections(setup.changed(attachments=()), models, estimated_inspection)
    ceiling = min(*map(_allowance, bare), max(model.context or MOST_TOKENS for model in bare))
    room = ceiling * _MOST_BYTES_A_TOKEN
    for _ in range(_TRIES):
        fitted = _within(setup, room)
        seen = inspections(fitted, models, inspect)
        share = _share_that_fits(rounds, bare, seen)
        if share >= 1 or room <= FEWEST_BYTES:
            break
        room = int(min(room, sum(size_of(file.shown) for file in fitted.request.attachments)) * share * _AIM)
    for model, inspection in seen.items():
        taken = inspection.prompt_tokens - bare[model].prompt_tokens
        if not model.is_local and taken > _allowance(model):
            sizes = f"take about {taken:,} tokens, and {model.name} gets up to {_allowance(model):,}"
            raise InputError(f"Even cut short, these files {sizes}.", Remedy.STATE_CONTEXT)
    return fitted


def _share_that_fits(rounds: Sequence[Round], bare: dict[Model, Inspection], seen: dict[Model, Inspection]) -> float:
    """A small context limits only its own model's seats, since those can pass to another."""
    taken = {model: max(seen[model].prompt_tokens - bare[model].prompt_tokens, 1) for model in seen}

    def share_for(model: Model, planned: Round) -> float:
        if not model.context:
            return 1
        share = 1 + (model.context - tokens_needed(planned, model, seen[model])) / taken[model]
        return share * (1 if model.is_local else _TRUSTED_SHARE)

    by_room = (
        max(share_for(model, each) for model in could_take(seat, seen)) for each in rounds for seat in each.seats
    )
    return min(1, *by_room, *(_allowance(model) / taken[model] for model in seen))


def _allowance(model: Model) -> int:
    if not model.is_local:
        return MOST_REMOTE_TOKENS if model.context and not model.context_is_assumed else REMOTE_TOKENS
    seconds = machine.seconds_to_read(model, MOST_TOKENS)
    return max(int(MOST_TOKENS * READING_SECONDS / max(seconds, READING_SECONDS)), FEWEST_LOCAL_TOKENS)


def _within(setup: Setup[Any], room: int) -> Setup[Any]:
    files, subject = setup.request.attachments, setup.request.subject
    given = shares([size_of(file.text) for file in files], max(room, 0))
    return setup.changed(
        attachments=tuple(reduced(file, subject, share) for file, share in zip(files, given, strict=True))
    )
