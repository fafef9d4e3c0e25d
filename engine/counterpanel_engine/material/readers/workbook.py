"""Reads each visible sheet of an Excel workbook, a row on a line."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime, time
from itertools import repeat
from typing import Any

from counterpanel_engine import text
from counterpanel_engine.material.cells import reads_two_ways
from counterpanel_engine.material.sections import Extracted, row_line, some_of
from counterpanel_models.errors import InputError

MOST_CELLS = 5 * 10**6
_MOST_CHARS = 50 * 10**6
_FORMULA_WITHOUT_VALUE = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f [^<>]*/>)(?!\s*<(?:\w+:)?v>[^<])")
_LITERALS = re.compile(r'"[^"]*"|\\.')
_CURRENCY = re.compile(r"[€£¥₹₩]|(?<!\[)\$")


def read_workbook(data: bytes, archive: zipfile.ZipFile, source: str) -> Extracted:
    from openpyxl import load_workbook

    sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
    with ExitStack() as stack:

        def opened(*, values: bool) -> Any:
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
            return stack.enter_context(closing(book))

        # openpyxl gives either formulas or their values, and the second reading doubles the time.
        lacks_values = any(_FORMULA_WITHOUT_VALUE.search(archive.read(name)) for name in sheets)
        return _sheets(opened(values=True), opened(values=False) if lacks_values else None, source)


def sheet_rows(data: bytes) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """Each visible sheet's title and numbered rows, with the line breaks inside a cell kept."""
    from openpyxl import load_workbook

    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)) as book:
        return [
            (text.one_line(sheet.title), list(enumerate((list(map(_written, row)) for row in _rows(sheet)), 1)))
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        ]


def _sheets(book: Any, formulas: Any, source: str) -> Extracted:
    extracted, cell_count, size = Extracted(), 0, 0
    hidden: list[str] = []
    uncalculated: list[str] = []
    for sheet in book.worksheets:
        title = text.one_line(sheet.title)
        if sheet.sheet_state != "visible":
            hidden.append(title)
            continue
        lines, is_exact = [], True
        for row, entered in zip(_rows(sheet), _rows(formulas[sheet.title]) if formulas else repeat(()), strict=False):
            cells = list(map(_written, row))
            is_exact = is_exact and not any(isinstance(cell.value, str) and reads_two_ways(cell.value) for cell in row)
            for index, cell in enumerate(entered):
                # A formula whose value is the empty string has the type "str".
                if cell.data_type == "f" and row[index].value is None and row[index].data_type != "str":
                    cells[index] = str(getattr(cell.value, "text", cell.value))
                    uncalculated.append(f"{title}!{cell.coordinate}")
            while cells and not cells[-1]:
                cells.pop()
            lines.append(row_line(cells))
            cell_count, size = cell_count + max(len(row), 1), size + len(lines[-1])
            if cell_count > MOST_CELLS or size > _MOST_CHARS:
                raise InputError(f"{source} has over {MOST_CELLS:,} cells or 50 MB of text. Attach a part of it.")
        while lines and not lines[-1]:
            lines.pop()
        if lines:
            extracted.add(f"sheet {title}", lines, "row", is_exact=is_exact)
    if hidden:
        extracted.remarks.append(f"Hidden sheets were not read: {some_of(hidden)}.")
    if uncalculated:
        extracted.remarks.append(
            f"Formulas that were never calculated have no value: {some_of(uncalculated)}. "
            "Open the file in a spreadsheet and save it to get them."
        )
    return extracted


def _rows(sheet: Any) -> Iterator[Any]:
    # Some programs record a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _written(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return (value or "").strip()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if type(value) not in (int, float):
        return str(value)
    style = cell.number_format or ""
    # Excel keeps 15 digits; the rest is noise.
    if "%" in style and "%" in _LITERALS.sub("", style):
        return f"{value * 100:.15g}%"
    sign = _CURRENCY.search(style)
    return (sign[0] if sign else "") + (str(value) if isinstance(value, int) else f"{value:.15g}")
