"""Models and seats, as a reader who has never heard of either would call them."""

import re
from collections.abc import Iterable
from dataclasses import replace

from counterpanel_engine.reports.blocks import Block

_PRECISION = re.compile(r"[-_.](i?q\d\w*|mxfp4|b?f16|f32)$", re.IGNORECASE)
_OF_EVERY_CHAT_MODEL = re.compile(r"[-_](instruct|it|chat|gguf)(?![a-z0-9])", re.IGNORECASE)
_LETTERED = r"\b(?:[Tt]he )?((?i:specialist|panell?ist|report|expert))s? [A-H]\b((?:(?:,? and|,) [A-H]\b)*)"
_NUMBERED = r"\b(Reviewer)s? \d\b((?:(?:,? and|,) \d\b(?![.,]\d))*)"


def plain_name(model: str) -> str:
    """granite-3.3-2b-instruct-Q4_K_M is Granite 3.3 2B. A name that is no file's stays as it is."""
    name = _PRECISION.sub("", model.removesuffix(".gguf"))
    if name == model or not (words := re.findall(r"[^-_]+", _OF_EVERY_CHAT_MODEL.sub("", name))):
        return model
    name = " ".join(word.upper() if re.fullmatch(r"[\d.]+[bm]", word) else word for word in words)
    return name[0].upper() + name[1:]


def plain_names(models: Iterable[str]) -> dict[str, str]:
    """Two files of one model keep their full names, so that they can be told apart."""
    plain = {model: plain_name(model) for model in models}
    return {model: name if [*plain.values()].count(name) == 1 else model for model, name in plain.items()}


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def without_letters(block: Block) -> Block:
    """For a summary, whose reader has not met Panelist B."""

    first: dict[str, str] = {}

    def unnamed(seats: re.Match[str]) -> str:
        role, letter = seats[1].lower(), seats[0][-1]
        words = (
            f"some {role}s"
            if seats[2]
            else f"{'one' if first.setdefault(role, letter) == letter else 'another'} {role}"
        )
        return words.capitalize() if re.search(r"(^|[.!?] )$", seats.string[: seats.start()]) else words

    return replace(block, text=re.sub(_NUMBERED, unnamed, re.sub(_LETTERED, unnamed, block.text)))
