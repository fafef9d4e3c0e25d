"""Looks for the words that triage goes by."""

import re
from functools import cache

from counterpanel_engine import text
from counterpanel_resources import load

_READ_CHARS = 20_000
_LETTER = f"[^\\W{text.UNSPACED}]"
# An edge is missing only where a letter of a spaced script stands on both sides of it. Case is not folded here,
# since for those thousands of characters that takes most of the time to compile a cue.
_EDGE = f"(?-i:(?<!{_LETTER})|(?!{_LETTER}))"


@cache
def _patterns() -> dict[str, str]:
    return {name: "|".join(lines) for name, lines in load("cues").items()}


def pattern(cue: str) -> str:
    return f"{_EDGE}(?:{_patterns()[cue]}){_EDGE}"


def found(cue: str, passage: str) -> str | None:
    """The words that matched."""
    match = re.search(pattern(cue), passage[-_READ_CHARS:], re.IGNORECASE | re.MULTILINE)
    return match[0] if match else None


def is_all(cue: str, passage: str) -> bool:
    return bool(re.fullmatch(_patterns()[cue], passage, re.IGNORECASE))


def asking_part(problem: str) -> str:
    """The last sentence that asks, with any instructions after it, one on each line. Without one, all of them."""
    sentences = text.sentences(problem[-_READ_CHARS:])
    asking = [index for index, each in enumerate(sentences) if each.rstrip(text.CLOSERS).endswith(("?", "？", "؟"))]
    return "\n".join(sentences[asking[-1] :] if asking else sentences)
