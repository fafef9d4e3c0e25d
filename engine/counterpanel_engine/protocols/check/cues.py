"""Looks for the words by which the check finds what to test."""

import re
from functools import cache

from counterpanel_resources import load


@cache
def pattern(*names: str) -> re.Pattern[str]:
    lines = (line for name in names for line in _cues()[name])
    return re.compile(rf"(?<!\w)(?:{'|'.join(lines)})(?!\w)", re.IGNORECASE)


def found(name: str, passage: str) -> bool:
    return bool(pattern(name).search(passage))


def last_of(names: tuple[str, ...], passage: str) -> str | None:
    """The cue that ends nearest to the end of the passage. The longer wins a tie."""
    places = [(each.end(), -each.start(), name) for name in names for each in pattern(name).finditer(passage)]
    return max(places)[2] if places else None


@cache
def _cues() -> dict[str, list[str]]:
    return load("check_cues")
