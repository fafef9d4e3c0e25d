"""Adds a person's blind votes up to a ranking."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

_STEPS = 200


@dataclass(frozen=True)
class Ballot:
    models: Sequence[tuple[str, str | None]]
    """The name and family of each that answered."""
    winner: str | None
    """None for a tie."""


@dataclass(frozen=True)
class Standing:
    model: str
    family: str | None
    votes: int
    """Those that it stood in."""
    won: int
    tied: int
    chance: float
    """That you would prefer it to an average model."""


def ranking(ballots: Sequence[Ballot]) -> list[Standing]:
    """By Bradley-Terry strength, so that beating a strong model counts for more than beating a weak one."""
    families = dict(model for ballot in ballots for model in ballot.models)
    strength = _strengths(ballots, list(families))
    standings = []
    for name, family in families.items():
        winners = [ballot.winner for ballot in ballots if name in dict(ballot.models)]
        chance = round(strength[name] / (strength[name] + 1), 3)
        standings.append(Standing(name, family, len(winners), winners.count(name), winners.count(None), chance))
    return sorted(standings, key=lambda each: (-each.chance, -each.votes, each.model))


def _strengths(ballots: Sequence[Ballot], names: Sequence[str]) -> dict[str, float]:
    # Each starts with one win and one loss against an average model, or an unbeaten one would have no finite strength.
    wins, met = dict.fromkeys(names, 1.0), Counter[tuple[str, str]]()
    for ballot in ballots:
        for pair in combinations(dict(ballot.models), 2):
            # A vote says nothing of how two losers compare.
            if ballot.winner is None or ballot.winner in pair:
                met.update([pair, (pair[1], pair[0])])
                for name in pair:
                    wins[name] += 0.5 if ballot.winner is None else name == ballot.winner
    strength = dict.fromkeys(names, 1.0)
    for _ in range(_STEPS):
        strength = {
            name: wins[name] / (2 / (own + 1) + sum(met[name, other] / (own + strength[other]) for other in names))
            for name, own in strength.items()
        }
    return strength
