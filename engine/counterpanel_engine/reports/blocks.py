"""The pieces that a report is made of. All text in them is plain text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Protocol

from counterpanel_engine.reports.drawing import Canvas
from counterpanel_engine.reports.metrics import width_of

if TYPE_CHECKING:
    from counterpanel_engine.rounds.positions import Count

Style = Literal["passed", "held", "page", "heading", "subheading", "lead", "text", "item", "note", "code"]
"""`passed` and `held` are titles, `page` is a heading that starts a new page, and `note` is small print."""
HEADINGS = ("page", "heading", "subheading")
HEADING_LEVELS = {"passed": 1, "held": 1, "page": 1, "heading": 2, "subheading": 3}
# The room, in ems, that a paragraph leaves empty in its last line.
_SLACK = 12


@dataclass(frozen=True)
class Source:
    """The reply that a statement came from."""

    seat: str
    round: str = ""
    """Given where one seat speaks in several rounds."""


class Picture(Protocol):
    def draw(self, canvas: Canvas) -> None: ...

    def reworded(self, change: Callable[[str], str]) -> "Picture": ...


Cell = tuple["Block", ...]


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Cell, ...], ...]
    shares: tuple[float, ...]
    """Each column's part of the width."""
    header: tuple[str, ...] = ()
    """Without one, the cells are columns of text and have no rules."""


@dataclass(frozen=True)
class Block:
    style: Style
    text: str
    label: str = ""
    depth: int = 0
    source: Source | None = None
    table: Table | None = None
    picture: Picture | None = None
    fallback: Cell = ()
    """What a view draws if it cannot draw the table or the picture."""

    @property
    def line(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text


Blocks = Iterator[Block]


def items(label: str, texts: Iterable[str], depth: int = 0) -> Blocks:
    return (Block("item", text, label, depth) for text in texts)


def section(title: str, blocks: Iterable[Block]) -> Blocks:
    """Left out when it would be empty."""
    if content := list(blocks):
        yield Block("heading", title)
        yield from content


def said_by(source: Source | None, blocks: Iterable[Block]) -> Blocks:
    return (replace(block, source=block.source or source) for block in blocks)


def drawn(
    fallback: Iterable[Block], table: Table | None = None, picture: Picture | None = None, source: Source | None = None
) -> Block:
    instead = tuple(fallback)
    return Block("text", "\n".join(block.line for block in instead), "", 0, source, table, picture, instead)


def grid(header: Mapping[str, float], rows: Iterable[Sequence[Iterable[Block]]], fallback: Iterable[Block]) -> Blocks:
    """`header` gives each column's title and relative width. Left out when it has no rows."""
    if cells := tuple(tuple(map(tuple, row)) for row in rows):
        shares = tuple(width / sum(header.values()) for width in header.values())
        yield drawn(fallback, Table(cells, shares, tuple(header)))


def cell(text: str, source: Source | None = None) -> Cell:
    return (Block("text", text, source=source),)


def columns(left: Iterable[Block], right: Iterable[Block]) -> Blocks:
    """Side by side, the fuller one wider, or one after the other where a view has no columns."""
    sides = tuple(left), tuple(right)
    in_order = [*sides[0], *sides[1]]
    yield from [drawn(in_order, balanced(*sides))] if all(sides) else in_order


def balanced(*sides: Cell) -> Table:
    lengths = [sum(width_of(block.line, 1) + _SLACK for block in side) for side in sides]
    share = min(max(round(lengths[0] / sum(lengths), 1), 0.3), 0.7)
    return Table((sides,), (share, 1 - share))


def linear(blocks: Iterable[Block]) -> Blocks:
    """For a view that has only lines of text."""
    for block in blocks:
        yield from linear(block.fallback) if block.table or block.picture else [block]


def tally_line(counts: Sequence["Count"]) -> str:
    return "; ".join(f"{len(count.holders)} for “{count.position}” ({', '.join(count.holders)})" for count in counts)
