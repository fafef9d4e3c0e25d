"""Names each cell of a workbook as its reader would: by its address, and by the words beside and above it."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from counterpanel_engine import text
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.formulas import Place, Sheet, Value
from counterpanel_engine.material.grids import YEAR, unit_of
from counterpanel_engine.material.references import address_of
from counterpanel_engine.material.sections import cells_of, clipped
from counterpanel_engine.worksheet.types import CellPlace

_DATE_OR_TIME = re.compile(r"\d{4}-\d\d|\d+:\d\d")
_LONGEST_LABEL = 60
_SHEET = "sheet "


class SheetCell(NamedTuple):
    place: Place
    name: str
    label: str
    value: Value
    unit: str
    in_text: CellPlace | None
    """None if it is hidden."""
    is_a_label: bool
    """Words, a date or a heading's year."""
    stands_alone: bool
    """It is the only figure in its row, as an assumption or a bottom line is."""


def cells_of_workbook(file: Attachment, results: Mapping[Place, Value]) -> Iterator[SheetCell]:
    """`results` stand in for the formulas' saved values."""
    for index, sheet in enumerate(file.workbook.sheets if file.workbook else ()):
        yield from _cells(file, index, sheet, results)


def _cells(file: Attachment, index: int, sheet: Sheet, results: Mapping[Place, Value]) -> Iterator[SheetCell]:
    title = text.one_line(sheet.title)
    section = next((each for each in file.sections if each.unit == "row" and each.label == _SHEET + title), None)
    headings: dict[int, str] = {}
    for row, saved in enumerate(sheet.rows, 1):
        line = section.start + row - 1 if section and row <= section.end - section.start else None
        visible = (column for column in count(1) if column not in sheet.hidden_columns)
        in_line = [] if line is None else cells_of(file.contents.lines[line])
        written = {
            column: (at, words) for (at, words), column in zip(enumerate(in_line), visible, strict=False) if words
        }
        values = {column: results.get((index, row, column), value) for column, value in enumerate(saved, 1)}
        shown = {c: written[c][1] if c in written else str(v) for c, v in values.items() if v is not None}
        if not shown:
            headings = {}
        years = {column for column, words in shown.items() if YEAR.fullmatch(words)}
        labels = {c for c, words in shown.items() if isinstance(values[c], str) or _DATE_OR_TIME.match(words)}
        labels |= years if len(years) > 1 and not headings.keys() & years else set()
        beside, is_alone = "", len(shown.keys() - labels) <= 1
        for column, words in shown.items():
            name, above = f"{title}!{address_of(row, column)}", headings.get(column, "")
            label = (beside or above) if is_alone else ", ".join(filter(None, [above, beside]))
            cell = (
                None
                if line is None or column not in written
                else CellPlace(file=file.name, line=line, index=written[column][0], address=name)
            )
            yield SheetCell(
                (index, row, column),
                name,
                label or name,
                values[column],
                "" if column in labels else unit_of(words),
                cell,
                column in labels,
                is_alone,
            )
            if column in labels:
                beside = clipped(words, _LONGEST_LABEL)
                # In a list of names and values, one value that is a word heads nothing.
                if len(labels) == len(shown):
                    headings[column] = beside
