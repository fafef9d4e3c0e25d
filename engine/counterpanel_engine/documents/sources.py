"""Leads from a statement in a report to the reply that it came from."""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from counterpanel_engine.protocols.registry import PROTOCOLS
from counterpanel_engine.reports.blocks import Source
from counterpanel_engine.rounds.events import Attempt

_SCHEME = "reply:"
_SPOKEN_IN = {name: rounds for each in PROTOCOLS.values() for name, rounds in each.spoken_in.items()}


def anchor_of(source: Source) -> str:
    return f"{_SCHEME}{quote(source.seat, safe='')}/{quote(source.round, safe='')}"


def source_of(anchor: str) -> Source | None:
    if not anchor.startswith(_SCHEME):
        return None
    seat, _, round_name = anchor.removeprefix(_SCHEME).partition("/")
    return Source(unquote(seat), unquote(round_name))


def reply_of(source: Source, attempts: Sequence[Attempt]) -> Attempt | None:
    rounds = _SPOKEN_IN.get(source.round, (source.round,))
    accepted = [each for each in attempts if each.seat == source.seat and not each.problem]
    return next((each for each in reversed(accepted) if not source.round or each.round in rounds), None)
