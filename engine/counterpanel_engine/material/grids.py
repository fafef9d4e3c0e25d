"""A small table as a person sees it: every row, totals and headings included, and each cell by its address."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, count, zip_longest

from counterpanel_engine.material import cells
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.references import address_of
from counterpanel_engine.material.sections import BETWEEN_CELLS, Passage
from counterpanel_engine.quantities.dates import moment_at, month_numbers

MOST_ROWS = 500
YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d%]|[,.]\d)")
_TOTAL = re.compile(r"(?i)\b(total|sum|gesamt|summe|totale|ytd)")
IN_THOUSANDS = re.compile(r"(?<![\d,.])['’]?000s?\b|[$€£]k\b")
"""In a heading, such as ($000)."""
_FEWEST_IN_A_SERIES = 3


@dataclass(frozen=True)
class GridCell:
    written: str
    value: Fraction | None
    row: int
    column: int
    """As in its address."""
    line: int
    index: int
    """Where it stands in the file's text: the line, and among that line's cells. Both count from 0."""
    is_a_year: bool = False

    @property
    def address(self) -> str:
        return address_of(self.row, self.column)

    @property
    def is_a_figure(self) -> bool:
        return self.value is not None and not self.is_a_year

    @property
    def unit(self) -> str:
        return unit_of(self.written)


@lru_cache(maxsize=4096)
def unit_of(written: str) -> str:
    """A currency, or %."""
    return next(iter(cells.currencies_in([written])), "%" * written.endswith("%"))


@dataclass(frozen=True)
class Row:
    cells: Sequence[GridCell]
    where: str

    @property
    def filled(self) -> list[GridCell]:
        return [each for each in self.cells if each.written]

    @property
    def label(self) -> str:
        return next((each.written for each in self.filled if not each.is_a_figure), "")

    @property
    def has_figures(self) -> bool:
        return any(each.is_a_figure for each in self.cells)

    @property
    def only_figure(self) -> GridCell | None:
        """If the row holds just a name and a figure."""
        filled = self.filled
        return filled[1] if len(filled) == 2 and filled[0].value is None and filled[1].value is not None else None

    @property
    def passage(self) -> Passage:
        return Passage(self.where, BETWEEN_CELLS.join(each.written for each in self.filled))


@dataclass(frozen=True)
class Series:
    """A run of figures, down a column or along a row."""

    name: str
    steps: Sequence[str]
    cells: Sequence[GridCell]

    @property
    def range(self) -> str:
        return f"{self.cells[0].address}:{self.cells[-1].address}"

    @property
    def runs_through_time(self) -> bool:
        """Its steps are months, dates, years, or one word with a rising number."""
        numbered = [re.fullmatch(r"(\D*)(\d{1,4})", each) for each in self.steps]
        if all(numbered) and len({each[1] for each in numbered if each}) == 1:
            numbers = [int(each[2]) for each in numbered if each]
            return numbers == sorted(set(numbers))
        return all(
            re.split(r"[\s\-.'/]", each.lower())[0] in month_numbers()
            or moment_at(each, 0)
            or re.match(r"\d{1,4}[-/.]\d|Q[1-4]\b", each)
            for each in self.steps
        )


@dataclass(frozen=True)
class Grid:
    file: str
    title: str
    """Its sheet's, or else a name for it that is made from the file's."""
    rows: Sequence[Row]

    def row_of(self, cell: GridCell) -> Row:
        return self._rows[cell.row]

    def between(self, first: tuple[int, int], last: tuple[int, int]) -> list[GridCell]:
        """The cells that hold something, from one corner to the other."""
        (top, bottom), (left, right) = map(sorted, zip(first, last, strict=True))
        rows = (row for number, row in self._rows.items() if top <= number <= bottom)
        return [each for row in rows for each in row.filled if left <= each.column <= right]

    def heading_of(self, cell: GridCell) -> str:
        return self._headings.get((cell.row, cell.column), "")

    def step_of(self, cell: GridCell) -> str:
        row = self.row_of(cell)
        return row.label or f"{self.heading_of(row.filled[0])} {row.filled[0].written}".strip()

    def label_of(self, cell: GridCell) -> str:
        if self.row_of(cell).only_figure and len(self.rows[0].cells) > 2:
            return self.step_of(cell)
        return ", ".join(filter(None, [self.heading_of(cell), self.step_of(cell)]))

    @cached_property
    def series(self) -> list[Series]:
        found = []
        for body in self._bodies():
            for at in range(len(body[0].cells)):
                down = [row.cells[at] for row in body if row.cells[at].is_a_figure]
                if len(down) >= _FEWEST_IN_A_SERIES and (body[0].label or at):
                    found.append(Series(self.heading_of(down[0]), [self.step_of(each) for each in down], down))
            for row in body:
                across = [each for each in row.cells if each.is_a_figure]
                across = across[: _like_the_first([self.heading_of(each) for each in across])]
                series = Series(row.label, [self.heading_of(each) for each in across], across)
                found += [series] * (len(across) >= _FEWEST_IN_A_SERIES and series.runs_through_time)
        return [each for each in found if each.name]

    @cached_property
    def _rows(self) -> dict[int, Row]:
        return {row.cells[0].row: row for row in self.rows}

    @cached_property
    def _headings(self) -> dict[tuple[int, int], str]:
        """For each cell, the words of the last run of heading rows above it."""
        found: dict[tuple[int, int], str] = {}
        above: dict[int, str] = {}
        follows_figures = False
        for row in self.rows:
            if row.has_figures:
                follows_figures = True
                found |= {(each.row, each.column): above.get(each.column, "") for each in row.filled}
            elif _is_a_heading(row):
                above, follows_figures = {} if follows_figures else above, False
                above |= {e.column: f"{above.get(e.column, '')} {e.written}".strip() for e in row.filled}
        return found

    def _bodies(self) -> Iterator[list[Row]]:
        """The rows of figures under each heading, down to a total. An empty row or cell does not end them."""
        bodies: list[list[Row]] = [[]]
        for row in self.rows:
            if row.has_figures:
                bodies[-1].append(row)
            elif _is_a_heading(row):
                bodies.append([])
        for body in filter(None, bodies):
            yield body[: _like_the_first([row.label for row in body])]


def _is_a_heading(row: Row) -> bool:
    return sum(not cells.is_placeholder(each.written) for each in row.filled if each is not row.cells[0]) > 0


def _like_the_first(labels: Sequence[str]) -> int:
    """How many stand before a total. After twelve months, "Year 1" is one."""
    months = [each.lower()[:3] in month_numbers() for each in labels]
    for at, label in enumerate(labels[1:], 1):
        if _TOTAL.search(label) or (at >= _FEWEST_IN_A_SERIES and all(months[:at]) and not months[at]):
            return at
    return len(labels)


def grids_in(file: Attachment) -> Iterator[Grid]:
    sheets = file.workbook.sheets if file.workbook else []
    for title, section in file.contents.titled_sections:
        if section.end - section.start <= MOST_ROWS:
            hidden = next((each.hidden_columns for each in sheets if each.title == section.sheet), ())
            yield _grid(file, title, file.contents.records_of(section), section.start, hidden)


def _grid(file: Attachment, title: str, records: list[tuple[int, list[str]]], top: int, hidden: Sequence[int]) -> Grid:
    visible = (column for column in count(1) if column not in hidden)
    every = zip(visible, enumerate(zip_longest(*(row for _, row in records), fillvalue="")), strict=False)
    columns = [(column, index, written) for column, (index, written) in every if any(written)]
    mark = cells.decimal_mark(cell for *_, written in columns for cell in written) or "."
    rows = []
    for at, (line, _) in enumerate(records):
        values = cells.typed([written[at] for *_, written in columns], mark)
        its = [
            GridCell(written[at], None if isinstance(v, str) else Fraction(str(v)), line - top + 1, column, line, index)
            for (column, index, written), v in zip(columns, values, strict=True)
        ]
        rows += [Row(its, file.contents.where(line))] * any(each.written for each in its)
    return Grid(file.name, title, _with_years(rows))


def _with_years(rows: Sequence[Row]) -> list[Row]:
    """2000 is a year where it heads a column, names a row or stands among neighbouring years. Elsewhere it is rent."""
    numbers = [[each for each in row.cells if each.value is not None] for row in rows]
    columns = defaultdict(list)
    for each in chain.from_iterable(numbers):
        columns[each.column].append(each)
    years = {each for some in (*numbers, *columns.values()) if _are_years(some) for each in some}
    years |= {row.filled[0] for row in rows if len(row.filled) > 1 or row.filled[0] is row.cells[0]}
    for row, its in zip(rows, numbers, strict=True):
        if not all(YEAR.fullmatch(each.written) for each in its):
            break
        years |= set(its if row is rows[0] or not row.cells[0].written else ())

    def marked(cell: GridCell) -> GridCell:
        return replace(cell, is_a_year=True) if cell in years and YEAR.fullmatch(cell.written) else cell

    return [Row(list(map(marked, row.cells)), row.where) for row in rows]


def _are_years(numbers: Sequence[GridCell]) -> bool:
    years = {int(each.written) for each in numbers} if all(YEAR.fullmatch(e.written) for e in numbers) else set()
    return len(years) > 1 and max(years) - min(years) <= 2 * len(years)
