"""Finds the drawn lines that change what a page's text says: those that strike it out, and the bars of fractions."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

from counterpanel_engine.material.readers.equations import bracketed
from counterpanel_engine.material.readers.pdf_layout import Box, PageText

_THICKEST, _WIDEST_BAR, _MOST_RULES = 2.5, 120, 2000
_STRUCK = "\x01"
"""It is not printed, and unlike a space it opens no gap between two cells."""


@dataclass
class Ruled:
    struck: list[str] = field(default_factory=list)
    fractions: list[tuple[str, Box]] = field(default_factory=list)


def take_ruled(page: Any, text: PageText) -> Ruled:
    """Takes what it returns out of the text."""
    ruled = Ruled()
    for rule in _rules(page):
        height = (rule.top + rule.bottom) / 2
        if struck := _crossed(text, rule, height):
            ruled.struck.append(text.take(struck, _STRUCK))
        elif rule.right - rule.left < _WIDEST_BAR and (beside := _beside(text, rule, height)):
            above, below = (_spanned(text, rule, height + side * 0.5 * beside.height) for side in (1, -1))
            if above and below and not set(above) & set(below):
                written = "/".join(bracketed(text.take(part, " ")) for part in (above, below))
                ruled.fractions.append((written, beside._replace(left=rule.left, right=rule.right)))
    return ruled


def _rules(page: Any) -> list[Box]:
    from pypdfium2 import raw

    rules, bounds = [], [ctypes.c_float() for _ in Box._fields]
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        drawn = raw.FPDFPage_GetObject(page.raw, index)
        if raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(drawn, *bounds):
            box = Box(*(each.value for each in bounds))
            if box.height < _THICKEST and box.right - box.left > 3:
                rules.append(box)
    # So many are a drawing.
    return rules if len(rules) <= _MOST_RULES else []


def _is_through(box: Box, height: float) -> bool:
    return box.bottom + 0.33 * box.height < height < box.bottom + 0.62 * box.height


def _spanned(text: PageText, rule: Box, height: float) -> range:
    """The characters at that height, if they start and end where the rule does."""
    middle = text.index_at((rule.left + rule.right) / 2, height)
    if middle is None:
        return range(0)
    level = text.box(middle)

    def is_within(at: int) -> bool:
        if not 0 <= at < len(text.characters) or text.characters[at] in "\r\n":
            return False
        box = text.box(at)
        is_inside = rule.left < (box.left + box.right) / 2 < rule.right and box.is_level_with(level)
        return is_inside or text.characters[at] == " "

    start, end = middle, middle + 1
    while is_within(start - 1):
        start -= 1
    while is_within(end):
        end += 1
    words = text.characters[start:end]
    return range(end - len(words.lstrip()), start + len(words.rstrip()))


def _crossed(text: PageText, rule: Box, height: float) -> range:
    """A table's or a chart's line runs on past the text."""
    if not (span := _spanned(text, rule, height)):
        return span
    first, last = text.box(span[0]), text.box(span[-1])
    is_flush = max(abs(first.left - rule.left), abs(last.right - rule.right)) < 0.45 * first.height
    is_text = any(map(str.isalnum, text.characters[span.start : span.stop]))
    return span if is_flush and is_text and _is_through(first, height) and _is_through(last, height) else range(0)


def _beside(text: PageText, rule: Box, height: float) -> Box | None:
    """A fraction's bar is level with its sentence, while the line over a total runs between two rows."""
    found = (text.index_at(across, height) for across in (rule.left - 7, rule.right + 7))
    return next((box for at in found if at is not None and _is_through(box := text.box(at), height)), None)
