"""A sheet, or a document's tables one under another, as cells that can be walked down or across."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import count, groupby, islice, pairwise, zip_longest

from counterpanel_engine import text
from counterpanel_engine.material import cells
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.blocks import YEAR, Record
from counterpanel_engine.material.cells import DecimalMark
from counterpanel_engine.material.formulas import Place, Sheet
from counterpanel_engine.material.references import address_of, place_of
from counterpanel_engine.material.sections import BETWEEN_CELLS, Section, cells_of, clipped
from counterpanel_engine.material.tables import without_units
from counterpanel_engine.material.totals import names_a_sum

DOWN, ACROSS = WAYS = 0, 1
"""Each is also the index of the part of a cell's place that changes as one goes that way."""
MOST_CELLS, _LONGEST_STATEMENT = 500_000, 60
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-|\d+:\d\d")
_WORD = re.compile(r"[^\W\d]{4}")
_Table = tuple[str, Section, Sequence[Record]]


@dataclass(slots=True, eq=False)
class Cell:
    at: tuple[int, int]
    written: str
    is_a_figure: bool
    value: float
    """0 if it is no figure."""
    formula: str = ""
    is_hidden: bool = False
    is_text: bool = False
    """A workbook stores it so, whatever it looks like."""
    labels: list[tuple["Cell", ...]] = field(default_factory=lambda: [(), ()])
    """The last words that were passed on each way to it: its heading, and the name of its row."""

    @property
    def is_a_share(self) -> bool:
        return self.written.endswith("%")

    @property
    def is_words(self) -> bool:
        return not self.is_a_figure and self.written != self.formula and _is_words(self.written)

    @property
    def is_a_record(self) -> bool:
        """It is so far under its heading that its table is a list, in which no row follows from the others."""
        return self.at[0] - (self.labels[DOWN][-1].at[0] if self.labels[DOWN] else 0) > _LONGEST_STATEMENT

    def label(self, way: int) -> str:
        return clipped(self.labels[way][-1].written, 60) if self.labels[way] else ""

    def total_label(self, way: int) -> str:
        """The words, if any, that call it a total of what comes before it that way."""
        for each in reversed(self.labels[1 - way]):
            if names_a_sum(each.written):
                return each.written
            # A unit may stand between.
            if _WORD.search(each.written):
                break
        return ""


@lru_cache(maxsize=2**14)
def _is_words(written: str) -> bool:
    return any(map(str.isalnum, written)) and not cells.is_placeholder(written) and not cells.is_currency(written)


class Page:
    def __init__(self, file: Attachment, index: int | None = None) -> None:
        self.file, self.index = file, index
        """Of its sheet, in a workbook whose cells were kept."""
        self.cells: dict[tuple[int, int], Cell] = {}
        self.rows: dict[int, tuple[str, int, int]] = {}
        """Each row's table, its number there, and its line in the file's text."""
        self.unread_rows: set[int] = set()

    def get(self, way: int, line: int, position: int) -> Cell | None:
        return self.cells.get((line, position) if way else (position, line))

    def beside(self, cell: Cell, way: int, steps: int) -> Cell | None:
        return self.get(way, cell.at[1 - way], cell.at[way] + steps)

    @cached_property
    def lines(self) -> list[dict[int, list[Cell]]]:
        """For each way, the cells of each column or row."""
        lines: list[dict[int, list[Cell]]] = [{}, {}]
        for (row, column), cell in self.cells.items():
            lines[DOWN].setdefault(column, []).append(cell)
            lines[ACROSS].setdefault(row, []).append(cell)
        return lines

    def filled(self, way: int, cell: Cell) -> set[int]:
        """The places in its column or row that hold something."""
        return {each.at[way] for each in self.lines[way][cell.at[1 - way]]}

    def series(self, way: int) -> Sequence[list[Cell]]:
        """The figures under each heading or beside each name, without their totals."""
        return self._series[way]

    @cached_property
    def _series(self) -> list[list[list[Cell]]]:
        return [list(self._series_going(way)) for way in WAYS]

    def _series_going(self, way: int) -> Iterator[list[Cell]]:
        named = {cell.labels[1 - way]: cell for cell in self.cells.values()}
        totals = {labels for labels, cell in named.items() if cell.total_label(way)}
        for line in self.lines[way].values():
            figures = (cell for cell in line if cell.is_a_figure and cell.labels[1 - way] not in totals)
            yield from (list(run) for _, run in groupby(figures, key=lambda cell: cell.labels[way]))

    def place(self, cell: Cell) -> Place:
        return self.index or 0, *cell.at

    def name(self, cell: Cell) -> str:
        title, row, _ = self.rows[cell.at[0]]
        return f"{title}!{address_of(row, cell.at[1])}"

    def called(self, cell: Cell) -> str:
        # In a list of names and values, the heading may be another table's.
        is_alone = cell.labels[ACROSS] and len(self.lines[ACROSS][cell.at[0]]) == 2
        words = ", ".join(filter(None, [cell.label(ACROSS), "" if is_alone else cell.label(DOWN)]))
        return f"“{words}” ({self.name(cell)})" if words else self.name(cell)

    def where(self, cell: Cell) -> str:
        return self.file.contents.where(self.rows[cell.at[0]][2])

    def quote(self, cell: Cell) -> str:
        row = self.lines[ACROSS][cell.at[0]]
        return clipped(BETWEEN_CELLS.join(each.written for each in row if not each.is_hidden), 300)

    def has_a_comment(self, cell: Cell) -> bool:
        return "sheet {}, comment on {}".format(*self.name(cell).rsplit("!", 1)) in self._labels

    @cached_property
    def _labels(self) -> set[str]:
        return {section.label for section in self.file.sections}

    def find_labels(self) -> "Page":
        for way in WAYS:
            for line in self.lines[way].values():
                self._mark_counts(line, way)
        for way in WAYS:
            for line in self.lines[way].values():
                labels, is_new = tuple[Cell, ...](), True
                for cell in line:
                    cell.labels[way] = labels
                    if cell.is_a_figure:
                        is_new = True
                    elif cell.is_words and not cell.is_hidden:
                        labels = (cell,) if is_new or cell.at[way] > labels[-1].at[way] + 1 else (*labels[-2:], cell)
                        is_new = False
        for *figures, name in (_up_to_its_words(line) for line in self.lines[ACROSS].values()):
            for cell in figures:
                cell.labels[ACROSS] = (name,)
        return self

    def _mark_counts(self, line: list[Cell], way: int) -> None:
        """Years in order, and a 1, 2, 3 along the edge of a table, name their rows or columns."""
        runs: list[list[Cell]] = []
        for cell in line:
            if cell.is_a_figure and cell.written.strip("()").isdigit():
                step = abs(cell.value - runs[-1][-1].value) if runs and cell.at[way] - runs[-1][-1].at[way] < 4 else 0
                if step == 1 or (0 < step <= 10 and YEAR.fullmatch(cell.written)):
                    runs[-1].append(cell)
                else:
                    runs.append([cell])
        for run in runs:
            if len(run) > 1 and all(YEAR.fullmatch(cell.written) for cell in run):
                steps = [after.value - before.value for before, after in pairwise(run)]
                is_a_count = min(steps) * max(steps) > 0 and (len(run) > 2 or abs(steps[0]) == 1)
            else:
                first, last = abs(run[0].value), abs(run[-1].value)
                is_a_count = len(run) > 2 and first < 2 and last == first + len(run) - 1
                before = (self.beside(cell, 1 - way, -1) for cell in run)
                is_a_count = is_a_count and not any(each and (each.is_a_figure or way == DOWN) for each in before)
            for cell in run if is_a_count else ():
                cell.is_a_figure, cell.value = False, 0


def _up_to_its_words(row: list[Cell]) -> list[Cell]:
    """Where a row's name follows all its figures, those and then the name."""
    at = next((at for at, cell in enumerate(row) if cell.is_words), 0)
    return row[:1] if row[at].is_hidden or any(cell.is_a_figure for cell in row[at:]) else row[: at + 1]


def pages_in(file: Attachment) -> Iterator[list[Page] | str]:
    """Each in every way that its figures can be read, or the name of one that is too large."""
    contents, tables = file.contents, list[_Table]()
    sheets = {text.one_line(s.title): at for at, s in enumerate(file.workbook.sheets if file.workbook else ())}
    for title, section in contents.titled_sections:
        if _count_cells(file, section) > MOST_CELLS:
            yield ", ".join(filter(None, [file.name, section.label]))
        elif file.workbook and (index := sheets.get(section.sheet)) is not None:
            yield [_sheet(Page(file, index), file.workbook.sheets[index], section)]
        elif section.sheet:
            yield _readings(file, [(title, section, contents.records_of(section))])
        else:
            tables.append((title, section, contents.records_of(section)))
    # A table may go on over the page, and a grand total may add up several.
    if tables:
        yield _readings(file, tables)


def _count_cells(file: Attachment, section: Section) -> int:
    if not file.sections:
        return sum(len(table) * len(table.columns) for table in file.contents.tables)
    return sum(line.count(BETWEEN_CELLS) + 1 for line in file.contents.lines[section.start : section.end])


def _readings(file: Attachment, tables: Sequence[_Table]) -> list[Page]:
    def written() -> Iterator[str]:
        return (cell for *_, records in tables for _, row in records for cell in row)

    mark = "." if tables[0][1].is_exact else cells.decimal_mark(written())
    is_open = not mark and any(map(cells.reads_two_ways, islice(written(), 10_000)))
    marks: Sequence[DecimalMark] = (".", ",") if is_open else (mark or ".",)
    return [_typed(Page(file), tables, each) for each in marks]


def _typed(page: Page, tables: Sequence[_Table], mark: DecimalMark) -> Page:
    top = 0
    for title, section, records in tables:
        page.unread_rows.update(top + row for row in section.hidden)
        columns = zip_longest(*(row for _, row in records), fillvalue="")
        values = [cells.typed(without_units(column, section.units), mark) for column in columns]
        for at, (line, row) in enumerate(records):
            number = line - section.start + 1
            page.rows[top + number] = title, number, line
            for column, written in enumerate(row, 1):
                if written:
                    value, place = values[column - 1][at], (top + number, column)
                    is_a_figure = not isinstance(value, str) and abs(value) < 1e30
                    page.cells[place] = Cell(place, written, is_a_figure, float(value) if is_a_figure else 0)
        top = max(page.rows, default=0) + 1
    return page.find_labels()


def _sheet(page: Page, sheet: Sheet, section: Section) -> Page:
    formulas = {place_of(address): formula for address, formula in sheet.formulas.items()}
    hidden_rows, hidden_columns = set(sheet.hidden_rows), set(sheet.hidden_columns)
    for row, values in enumerate(sheet.rows, 1):
        line = min(section.start + row, section.end) - 1
        page.rows[row] = section.sheet, row, line
        visible = (column for column in count(1) if column not in hidden_columns)
        shown = dict(zip(visible, cells_of(page.file.contents.lines[line]), strict=False))
        for column, value in enumerate(values, 1):
            formula = formulas.get((row, column), "")
            if (value is not None and str(value).strip()) or formula:
                is_hidden = row in hidden_rows or column in hidden_columns
                written = str(value) if is_hidden else shown.get(column, "")
                is_a_figure = type(value) in (int, float) and not _DATE_OR_TIME.match(written)
                is_a_figure = is_a_figure and not written.startswith("[struck")
                figure = float(value or 0) if is_a_figure else 0
                page.cells[row, column] = Cell(
                    (row, column), written, is_a_figure, figure, formula, is_hidden, isinstance(value, str)
                )
    return page.find_labels()
