"""Makes the summary fit one page, by shortening it no more than it must."""

import math
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from counterpanel_engine.reports import look, metrics
from counterpanel_engine.reports.blocks import HEADINGS, Block, Blocks, Cell, balanced, drawn
from counterpanel_engine.reports.pictures import painted

MARK = "[…]"
_LEGEND = Block("note", f"{MARK} marks what was shortened to fit this page. The full record has it whole.")
# The most characters in a statement, and the most entries in a list, from lenient to strict.
_LIMITS = [
    *((characters, 12) for characters in (4000, 3400, 2800, 2200, 1700, 1300, 1000, 800, 650, 520, 420)),
    *((340, 8), (280, 6), (230, 5), (190, 4), (160, 4), (140, 4), (120, 4), (100, 4), (95, 4), (85, 4), (75, 4)),
    *((65, 3), (65, 2), (55, 2), (45, 2), (45, 1), (35, 1), (25, 1)),
]
_CROWDED, _LINE_BREAK_COST = 100, 40
_TITLE_HEIGHT = look.TYPES["passed"].leading + 2 * look.BANNER_PADDING


@dataclass(frozen=True)
class Part:
    blocks: Cell
    weight: float
    """How much of it is kept, against the other parts."""
    least: int
    """So many characters of each statement are always kept."""
    digest: bool
    """The record has all of it anyway."""
    if_crowded: Cell | None
    """Stands in for it where the page would otherwise hold only scraps."""


@dataclass(frozen=True)
class _Allowance:
    characters: int
    entries: int
    keeps_lines: bool

    def prose(self, text: str) -> str:
        return shorten(text if self.keeps_lines else text.replace("\n", " "), self.characters)


def part(
    blocks: Iterable[Block],
    weight: float = 1,
    *,
    least: int = 0,
    digest: bool = False,
    if_crowded: Iterable[Block] | None = None,
) -> Part:
    return Part(tuple(blocks), weight, least, digest, None if if_crowded is None else tuple(if_crowded))


def fitted(parts: Sequence[Part], room: float) -> tuple[list[Block], list[Block]]:
    """What goes under the title, and the whole of each shortened part that the record would otherwise lack."""

    def page_within(limits: tuple[int, int]) -> tuple[list[Block], list[Block]]:
        kept = [_kept(each, *limits) for each in parts]
        cut = [each for each, blocks in zip(parts, kept, strict=True) if blocks != each.blocks]
        page = [*(block for blocks in kept for block in blocks), *([_LEGEND] if cut else [])]
        return page, [block for each in cut if not each.digest for block in each.blocks]

    def fits(limits: tuple[int, int]) -> bool:
        return _TITLE_HEIGHT + height_of(page_within(limits)[0]) <= room * look.TEXT_HEIGHT

    # Tried apart from the search, since leaving a little out can take more room than it saves: it adds the legend.
    mildest = 0 if fits(_LIMITS[0]) else bisect_left(_LIMITS, True, hi=len(_LIMITS) - 1, key=fits)
    return page_within(_LIMITS[mildest])


def _kept(each: Part, characters: int, entries: int) -> Cell:
    crowded = characters < _CROWDED
    most = max(each.least, round(characters * each.weight))
    blocks = each.if_crowded if crowded and each.if_crowded is not None else each.blocks
    return tuple(_shortened(blocks, _Allowance(most, math.ceil(entries * each.weight), keeps_lines=not crowded)))


def shorten(text: str, most: int) -> str:
    used = 0
    for index, character in enumerate(text):
        used += _LINE_BREAK_COST if character == "\n" else 1 + (unicodedata.east_asian_width(character) in "WF")
        # Cutting off a short tail would save next to nothing.
        if used > most and len(text) - index > max(len(MARK) + 1, index // 8):
            # A cut within a word could turn 5,000 into 5.
            boundary = max(text.rfind(" ", 0, index + 1), text.rfind("\n", 0, index + 1))
            kept = text[:boundary] if boundary > index * 0.6 else text[:index].rstrip("0123456789,.")
            return f"{kept.rstrip() or text[:index]}\u00a0{MARK}"
    return text


def _shortened(blocks: Iterable[Block], allowed: _Allowance) -> Blocks:
    listed = 0
    for block in [*blocks, None]:
        is_entry = block is not None and block.style in ("item", "note") and not block.depth
        if not is_entry and not (block and block.depth):
            if listed > allowed.entries:
                yield Block("note", f"{MARK} and {listed - allowed.entries} more")
            listed = 0
        listed += is_entry
        if block and listed <= allowed.entries:
            yield _shortened_block(block, allowed)


def _shortened_block(block: Block, allowed: _Allowance) -> Block:
    if block.picture:
        # A picture shows every step, so its fallback does too.
        fallback = _shortened(block.fallback, replace(allowed, entries=len(block.fallback)))
        return drawn(fallback, picture=block.picture.reworded(allowed.prose), source=block.source)
    if table := block.table:
        rows = tuple(tuple(tuple(_shortened(cell, allowed)) for cell in row) for row in table.rows)
        table = replace(table, rows=rows) if table.header else balanced(*rows[0])
        return drawn(_shortened(block.fallback, allowed), table)
    if block.style in HEADINGS:
        return block
    text = shorten(block.text, allowed.characters) if block.style == "code" else allowed.prose(block.text)
    return replace(block, text=text, label=shorten(block.label, max(allowed.characters, 40)))


def height_of(blocks: Iterable[Block], width: float = look.TEXT_WIDTH) -> float:
    return sum(_height(block, width) for block in blocks)


def _height(block: Block, width: float) -> float:
    if block.picture:
        return look.FIGURE_GAP + painted(block.picture).height
    if table := block.table:
        inset = 2 * look.PADDING if table.header else look.GUTTER / 2
        rows = sum(
            max(height_of(cell, width * share - inset) for cell, share in zip(row, table.shares, strict=True))
            for row in table.rows
        )
        frame = look.FIGURE_GAP + look.TYPES["note"].leading + (len(table.rows) + 1) * 2 * look.PADDING
        return rows + (frame if table.header else 0)
    kind = look.TYPES[block.style]
    width -= look.INDENT * (block.depth + (block.style == "item"))
    if block.style == "code":
        # Every character of code is about as wide as a digit.
        code = "".join("0" if each.isascii() and each not in "\n\t" else each for each in block.line)
        return (
            kind.above
            + len(metrics.wrapped(code, kind.size, width - 2 * look.PADDING)) * kind.leading
            + 2 * look.PADDING
        )
    lines = metrics.wrapped(block.line, kind.size * (1.15 if kind.bold else 1), width)
    return kind.above + len(lines) * kind.leading
