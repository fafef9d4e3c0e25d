"""A small sheet as a person sees it: every row, totals and headings included, and each cell by its labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import takewhile, zip_longest

from counterpanel_engine.material import cells
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.readers.delimited import delimited_records
from counterpanel_engine.material.sections import BETWEEN_CELLS, Passage, cells_of

MOST_ROWS = 500
YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d%]|[,.]\d)")
_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹]")


@dataclass(frozen=True)
class Row:
    place: Passage
    written: Sequence[str]
    values: Sequence[Fraction | None]

    @property
    def label(self) -> str:
        return next(filter(None, self.written), "")

    @property
    def has_figures(self) -> bool:
        return any(
            value is not None and not YEAR.search(cell) for cell, value in zip(self.written, self.values, strict=True)
        )


@dataclass(frozen=True)
class Series:
    name: str
    steps_heading: str
    steps: Sequence[str]
    values: Sequence[Fraction]
    currency: str
    place: Passage


@dataclass(frozen=True)
class Grid:
    rows: Sequence[Row]

    @cached_property
    def headings(self) -> list[str]:
        """Of each column, all that stands above the first figures."""
        above = [row.written for row in takewhile(lambda row: not row.has_figures, self.rows)]
        return [" ".join(filter(None, column)) for column in zip(*above, strict=True)]

    @property
    def text(self) -> str:
        return "\n".join(BETWEEN_CELLS.join(row.written) for row in self.rows if row.label)

    def labelled_values(self) -> Iterator[tuple[str, Fraction, Passage]]:
        """From rows that hold just a name and a figure."""
        for row in self.rows:
            filled = [value for cell, value in zip(row.written, row.values, strict=True) if cell]
            if len(filled) == 2 and filled[0] is None and filled[1] is not None:
                yield row.label, filled[1], row.place

    def series(self) -> Iterator[Series]:
        """Runs of figures, down the columns and along the rows."""
        for at, (above, row) in enumerate(zip(self.rows, self.rows[1:], strict=False)):
            if above.has_figures or sum(map(bool, above.written)) < 2 or not row.has_figures:
                continue
            body = list(takewhile(lambda each: each.label, self.rows[at + 1 :]))
            down, across = (
                body[: _like_the_first([each.label for each in body])],
                1 + _like_the_first(above.written[1:]),
            )
            for column, name in enumerate(above.written[1:], 1):
                figures = [(each.written[column], each.values[column]) for each in down]
                yield from _series(name, above.written[0], [each.label for each in down], figures, above.place)
            for each in body:
                figures = list(zip(each.written, each.values, strict=True))[1:across]
                yield from _series(each.label, "", above.written[1:across], figures, each.place)


def _like_the_first(labels: Sequence[str]) -> int:
    """How many in a row are of one sort. After twelve months, "Year 1" is a total."""

    def sort_of(label: str) -> str:
        is_a_total = re.search(r"total|sum|gesamt|year|ytd", label, re.IGNORECASE)
        return f"{bool(is_a_total)} {bool(label)} {bool(re.search(r'[0-9]', label))}"

    return len(list(takewhile(lambda each: sort_of(each) == sort_of(labels[0]), labels)))


def _series(
    name: str, heading: str, steps: Sequence[str], figures: list[tuple[str, Fraction | None]], place: Passage
) -> Iterator[Series]:
    values = [value for _, value in figures if value is not None]
    if name and values and len(values) == len(steps):
        currency = _CURRENCY.search(" ".join([*(cell for cell, _ in figures), name]))
        yield Series(name, heading, steps, values, currency[0] if currency else "", place)


def grids_in(file: Attachment) -> Iterator[Grid]:
    contents = file.contents
    if file.name.lower().endswith((".csv", ".tsv")) and not file.sections and len(contents.lines) <= MOST_ROWS:
        records, _ = delimited_records(file.text, lambda _: 0)
        yield _grid([(contents.where(number - 1), row) for number, row in records])
    for each in file.sections:
        if each.unit == "row" and each.end - each.start <= MOST_ROWS:
            yield _grid([(contents.where(at), cells_of(contents.lines[at])) for at in range(each.start, each.end)])


def _grid(records: list[tuple[str, list[str]]]) -> Grid:
    columns = [each for each in zip_longest(*(row for _, row in records), fillvalue="") if any(each)]
    mark = cells.decimal_mark(cell for column in columns for cell in column) or "."
    rows = []
    for (where, _), written in zip(records, zip(*columns, strict=True), strict=False):
        values = [None if isinstance(each, str) else Fraction(str(each)) for each in cells.typed(written, mark)]
        rows.append(Row(Passage(where, BETWEEN_CELLS.join(filter(None, written))), written, values))
    return Grid(rows)
