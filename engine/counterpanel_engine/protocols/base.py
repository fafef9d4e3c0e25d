"""What every protocol gives the planner and the runner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from counterpanel_engine.seating import Seat
from counterpanel_models.port import Model

R = TypeVar("R")


@dataclass(frozen=True)
class Round:
    """A round as planned, with its size in tokens for each seat."""

    name: str
    seats: Sequence[Seat]
    reads: int
    """The most that a seat reads of earlier replies."""
    writes: int
    blind: bool = False
    """Its seats are the ones that independence is counted over."""
    times: int = 1
    """A comparison holds a round once for each question."""
    batched: bool = False
    """Those times are decoded together."""


@dataclass(frozen=True)
class Ending(Generic[R]):
    result: R | None
    blind_authors: Sequence[Model] = ()
    verdict: str | None = None
    failure: str | None = None
    """Why the run could not finish. A partial result may stand beside it."""
    limits: str | None = None
    """Its entry in limits.toml, if not the protocol's name."""
