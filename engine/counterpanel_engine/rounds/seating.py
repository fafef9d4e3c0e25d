"""Who sits where, and how independent that makes a run."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from operator import attrgetter
from statistics import median
from typing import Literal

from pydantic import BaseModel

from counterpanel_models.port import Model

Role = Literal[
    "checker",
    "coordinator",
    "specialist",
    "reviewer",
    "global_skeptic",
    "judge",
    "panelist",
    "facilitator",
    "drafter",
    "resolver",
    "prober",
    "contestant",
]
ANSWERER, RESOLVER, ASSESSOR = "Answerer", "Re-solver", "Assessor"
"""A report finds the reply behind a statement by its seat's label."""
_FAR_SMALLER = 3
_ABLE_SIZE, _ABLE_SCORE, _DEPENDABLE_SCORE = 7e9, 0.6, 0.9
TINY_SIZE = 3.5e9
_HALFWAY_SIZE = _ABLE_SIZE * (_DEPENDABLE_SCORE / _ABLE_SCORE - 1)
Independence = Literal["families", "models", "methods"]
AGREEMENT_WORTH: dict[Independence | None, str] = {
    "families": "Different model families answered, so agreement is stronger evidence, though families share errors.",
    "models": "The models differ but are not known to be of different families, so agreement is weak evidence.",
    "methods": "One model answered by different methods, so agreement is weak evidence: a role is no second opinion.",
    None: "Fewer than two seats answered blind, so there is no independent agreement.",
}


@dataclass(frozen=True)
class Seat:
    role: Role
    label: str
    model: Model


class Specialist(BaseModel):
    name: str
    focus: str


@dataclass(frozen=True)
class Room:
    """Of one seat: the models whose context is too small for it, and the one that takes it from them."""

    lacking: frozenset[str]
    taken_by: str


class SeatAssigner:
    """Fills seats with the models in the order given, wrapping round."""

    def __init__(self, models: Sequence[Model]) -> None:
        self._all, self._models = models, cycle(models)

    def ablest(self, role: Role) -> Seat:
        return replace(self.seat(role), model=by_ability(self._all)[0])

    def seat(self, role: Role, label: str | None = None) -> Seat:
        return Seat(role, label or role.replace("_", " ").capitalize(), next(self._models))


def letter(index: int) -> str:
    return chr(ord("A") + index)


def specialist_label(its_letter: str) -> str:
    return f"Specialist {its_letter}"


def panelist_label(its_letter: str) -> str:
    return f"Panelist {its_letter}"


def failure_list_label(number: int) -> str:
    return f"Failure list {number}"


def independence(models: Sequence[Model]) -> Independence | None:
    if len(models) < 2:
        return None
    if len({model.family for model in models if model.family}) > 1:
        return "families"
    return "models" if len({model.identity for model in models}) > 1 else "methods"


def most_independent(candidates: Iterable[Model], others: Sequence[Model]) -> Model | None:
    """The candidate with least in common with `others`. The first wins a tie."""

    def overlap(model: Model) -> tuple[int, bool, int]:
        relatives = sum(other.family == model.family for other in others)
        twins = sum(other.identity == model.identity for other in others)
        return (relatives if model.family else len(others), model.family is None, twins)

    return min(candidates, key=overlap, default=None)


def by_ability(models: Iterable[Model]) -> list[Model]:
    """The ablest first. A manual seat comes last, since each of its calls is the user's work."""
    return sorted(dict.fromkeys(models), key=_rank, reverse=True)


def _rank(model: Model) -> tuple[bool, float, float]:
    return not model.is_manual, ability(model.plans_score, size_of(model)), size_of(model)


def ability(plans_score: float | None, size: float) -> float:
    """The score or, until it is measured, a guess from the size: able at the able size, and at most dependable."""
    return _DEPENDABLE_SCORE * (1 - _HALFWAY_SIZE / (size + _HALFWAY_SIZE)) if plans_score is None else plans_score


def is_dependable(model: Model) -> bool:
    """Measured to read plans so well that one reading of its counts."""
    return (model.plans_score or 0) >= _DEPENDABLE_SCORE


def is_able(model: Model) -> bool:
    """Its reading of a plan is seldom noise. Until that has been measured, its size has to tell."""
    return size_of(model) >= _ABLE_SIZE if model.plans_score is None else model.plans_score >= _ABLE_SCORE


def is_tiny(model: Model) -> bool:
    """Of a size at which judges were measured to repeat what the person leans to, and not shown to be better."""
    return size_of(model) < TINY_SIZE and not is_able(model)


def size_of(model: Model) -> float:
    """A remote model counts as large, unless its name says otherwise."""
    if model.is_local or model.parameters:
        return model.effective_parameters
    named = re.search(r"(\d+(?:\.\d+)?)b\b", model.name, re.IGNORECASE)
    return float(named[1]) * 1e9 if named else math.inf


def is_far_smaller(model: Model, others: Sequence[Model]) -> bool:
    """Than the middle one of the rest. A much weaker member drags a mix down."""
    sizes = [other.effective_parameters for other in others if other.parameters and other.identity != model.identity]
    has_shown_itself = model.plans_score is not None and is_able(model)
    return bool(sizes) and 0 < model.effective_parameters * _FAR_SMALLER < median(sizes) and not has_shown_itself


def most_independent_set(held: Sequence[Model], most: int = 4) -> list[Model]:
    """The ablest model of each family. With a single family, its different models."""
    ranked = by_ability(sorted(held, key=lambda model: -model.weight_bytes))
    peers = [model for model in ranked if not is_far_smaller(model, held)]
    ranked = peers if len({model.family or model.identity for model in peers}) > 1 else ranked
    for key in (attrgetter("family"), attrgetter("identity")):
        chosen = {key(model): model for model in reversed(ranked) if key(model)}
        if len(chosen) > 1:
            return [model for model in ranked if model in chosen.values()][:most]
    return ranked[:1]


def may_stand_in(model: Model, seat: Seat) -> bool:
    """What the plan kept on this machine stays on it."""
    if model.is_local or model.destination == seat.model.destination:
        return True
    return not (seat.model.is_local or seat.model.is_loopback or seat.model.is_manual)
