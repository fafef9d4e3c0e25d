"""Writes raised text so that it cannot run into a figure: 10^6 for a power, and $250[^1] for a footnote's mark."""

import re
from collections.abc import Iterable
from itertools import groupby

# A small number, a rate such as 1.05, a bracket, a single letter or a unit of length.
_BASE = re.compile(
    r"(?:(?<![\d.,$€£¥₹])(?:\d\d?|[01]\.\d+|0,\d+|1,\d\d?)|[\d%a-z]\)|(?<![^\W\d])(?:[^\W\d]|[cdkm]m|ft|yd|mi))$"
)
_MARK = re.compile(r"\d+(?:,\s?\d+)*\)?")
_EXPONENT = re.compile(r"[-−–+(]?\d.{0,8}|[-−–]?[a-z]")
_ORDINAL = ("e", "o", "a")


def joined(pieces: Iterable[tuple[str, bool]]) -> str:
    """Each piece says whether it is raised."""
    runs = [("".join(words for words, _ in run), is_raised) for is_raised, run in groupby(pieces, lambda each: each[1])]
    line = ""
    for at, (words, is_raised) in enumerate(runs):
        following = runs[at + 1][0] if at + 1 < len(runs) else ""
        line += _raised(line[-20:], words, following) if is_raised and words.strip() else words
    return line


def _raised(before: str, words: str, following: str) -> str:
    bare, space = words.strip(), " " * words[-1].isspace()
    if following.startswith(("/", "⁄")) and bare.isdigit():
        return f" {bare}"
    if not before.strip():
        return f"{words} " if bare[-1].isdigit() else words
    if _BASE.search(before) and _EXPONENT.fullmatch(bare) and bare not in _ORDINAL:
        bare = re.sub("[−–]", "-", bare)
        return f"^{bare}{space}" if bare.lstrip("-").isalnum() else f"^({bare}){space}"
    if _MARK.fullmatch(bare):
        return f"[^{bare.removesuffix(')')}]{space}"
    return f" {words}" if bare[0].isdigit() else words
