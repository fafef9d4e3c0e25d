"""A small sheet as a person sees it: every row, totals and headings included, and each cell by its labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import takewhile, zip_longest

from counterpanel_engine import text
from counterpanel_engine.figures.recipes import Cell, Number, as_float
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
    file: str
    line: int
    indexes: Sequence[int]
    """Where each cell stands in that line, whose empty columns are left out here."""

    @property
    def label(self) -> str:
        return next(filter(None, self.written), "")

    @property
    def has_figures(self) -> bool:
        return any(
            value is not None and not YEAR.search(cell) for cell, value in zip(self.written, self.values, strict=True)
        )

    @property
    def only_figure(self) -> int | None:
        """Its position, if the row holds just a name and a figure."""
        filled = [at for at, cell in enumerate(self.written) if cell]
        is_labelled = len(filled) == 2 and self.values[filled[0]] is None and self.values[filled[1]] is not None
        return filled[1] if is_labelled else None

    def number(self, at: int, label: str = "") -> Number:
        label = label or self.label
        return Number(
            name="_".join(text.words(label)) or "number",
            label=label,
            value=as_float(self.values[at]),
            unit=unit_of(self.written[at]),
            where=self.place.where,
            place=Cell(file=self.file, line=self.line, index=self.indexes[at]),
        )


def unit_of(cell: str) -> str:
    found = _CURRENCY.search(cell)
    return found[0] if found else "%" * cell.endswith("%")


@dataclass(frozen=True)
class Series:
    name: str
    steps_heading: str
    steps: Sequence[str]
    values: Sequence[Fraction]
    currency: str
    place: Passage
    cells: Sequence[tuple[Row, int]]

    @property
    def numbers(self) -> list[Number]:
        return [row.number(at, f"{self.name}, {step}") for (row, at), step in zip(self.cells, self.steps, strict=True)]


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
            if (at := row.only_figure) and (value := row.values[at]) is not None:
                yield row.label, value, row.place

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
                figures = [(each, column) for each in down]
                yield from _series(name, above.written[0], [each.label for each in down], figures, above.place)
            for each in body:
                figures = [(each, column) for column in range(1, across)]
                yield from _series(each.label, "", above.written[1:across], figures, each.place)


def _like_the_first(labels: Sequence[str]) -> int:
    """How many in a row are of one sort. After twelve months, "Year 1" is a total."""

    def sort_of(label: str) -> str:
        is_a_total = re.search(r"total|sum|gesamt|year|ytd", label, re.IGNORECASE)
        return f"{bool(is_a_total)} {bool(label)} {bool(re.search(r'[0-9]', label))}"

    return len(list(takewhile(lambda each: sort_of(each) == sort_of(labels[0]), labels)))


def _series(
    name: str, heading: str, steps: Sequence[str], figures: list[tuple[Row, int]], place: Passage
) -> Iterator[Series]:
    values = [value for row, at in figures if (value := row.values[at]) is not None]
    if name and values and len(values) == len(steps):
        currency = _CURRENCY.search(" ".join([*(row.written[at] for row, at in figures), name]))
        yield Series(name, heading, steps, values, currency[0] if currency else "", place, figures)


def grids_in(file: Attachment) -> Iterator[Grid]:
    contents = file.contents
    if file.name.lower().endswith((".csv", ".tsv")) and not file.sections and len(contents.lines) <= MOST_ROWS:
        records, _ = delimited_records(file.text, lambda _: 0)
        yield _grid(file, [(number - 1, row) for number, row in records])
    for each in file.sections:
        if each.unit == "row" and each.end - each.start <= MOST_ROWS:
            yield _grid(file, [(at, cells_of(contents.lines[at])) for at in range(each.start, each.end)])


def _grid(file: Attachment, records: list[tuple[int, list[str]]]) -> Grid:
    filled = {at: each for at, each in enumerate(zip_longest(*(row for _, row in records), fillvalue="")) if any(each)}
    columns, indexes = list(filled.values()), list(filled)
    mark = cells.decimal_mark(cell for column in columns for cell in column) or "."
    rows = []
    for (line, _), written in zip(records, zip(*columns, strict=True), strict=False):
        values = [None if isinstance(each, str) else Fraction(str(each)) for each in cells.typed(written, mark)]
        place = Passage(file.contents.where(line), BETWEEN_CELLS.join(filter(None, written)))
        rows.append(Row(place, written, values, file.name, line, indexes))
    return Grid(rows)
