"""Shows what the figure check found, without putting anything into a sentence."""

from collections.abc import Iterable, Iterator

from counterpanel_engine.figures.marks import Figure
from counterpanel_engine.reports.blocks import Block, Blocks, Mark, linear


def marks_of(statement: str, figures: Iterable[Figure]) -> tuple[Mark, ...]:
    return tuple(
        Mark(each.text, statement.count(each.text, 0, each.end - len(each.text)), each.note, _doubt(each))
        for each in figures
        if each.statement == statement
    )


def _doubt(figure: Figure) -> str:
    if figure.right is False:
        return "wrong"
    return "assumed" if figure.mark == "assumed" or figure.rests_on else ""


def pieces(block: Block) -> Iterator[tuple[str, Mark | None]]:
    """The block's text, with each marked figure apart."""
    text, at = block.text, 0
    placed = [(len(mark.text.join(text.split(mark.text)[: mark.after + 1])), mark) for mark in block.marks]
    for start, mark in sorted(placed, key=lambda each: each[0]):
        if start >= at and text.startswith(mark.text, start):
            yield text[at:start], None
            yield mark.text, mark
            at = start + len(mark.text)
    yield text[at:], None


def figure_notes(blocks: Iterable[Block]) -> Blocks:
    """Names the doubtful figures, since paper has no hover and plain text no underline."""
    marks = [mark for block in linear(blocks) for mark in block.marks]
    if assumed := dict.fromkeys(each.text for each in marks if each.doubt == "assumed"):
        yield Block("note", f"{'; '.join(assumed)}.", "Figures that rest on a model's assumption")
    wrong = (f"{each.text} ({each.note.removeprefix('wrong: ')})" for each in marks if each.doubt == "wrong")
    if listed := "; ".join(dict.fromkeys(wrong)):
        yield Block("note", f"{listed}.", "Figures that a model got wrong")


def with_notes(blocks: Iterable[Block]) -> Blocks:
    yield from (written := list(blocks))
    yield from figure_notes(written)
