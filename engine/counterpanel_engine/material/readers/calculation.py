"""Keeps a workbook's formulas, and works out those that its file saved no value for."""

from counterpanel_engine.material.formulas import Sheet, Workbook, place_of
from counterpanel_engine.material.readers.grid import Book
from counterpanel_engine.material.recomputing import values_at
from counterpanel_engine.material.sections import some_of

MOST_CALCULATED, _MOST_CELLS = 100_000, 10**6
_BEYOND_THE_ENGINE = ("#NAME?", "#ERROR!", "#N/IMPL", "#CIRC!", "#REF!")


def calculated(book: Book) -> Workbook | None:
    """Writes the values into the book, and returns what the file itself held."""
    if not any(grid.formulas for grid in book.grids):
        return None
    places = [(at, address, *place_of(address)) for at, grid in enumerate(book.grids) for address in grid.formulas]
    saved = [book.grids[at].rows[row - 1][column - 1] for at, _, row, column in places]
    # Programs that cannot calculate save a 0, or an empty text, for each formula.
    doubted = (None, 0, "") if book.asks_to_be_calculated or not any(saved) else (None,)
    missing = [place for place, value in zip(places, saved, strict=True) if value in doubted]
    for at, _, row, column in missing:
        book.grids[at].rows[row - 1][column - 1] = None
    sheets = [
        Sheet(
            title=grid.title,
            rows=grid.rows,
            formulas=grid.formulas,
            arrays=grid.arrays,
            names=grid.names,
            is_hidden=grid.is_hidden,
            hidden_rows=sorted(grid.hidden_rows),
            hidden_columns=sorted(grid.hidden_columns),
        )
        for grid in book.grids
    ]
    kept = Workbook(sheets=sheets, names=book.names)
    is_small = len(missing) <= MOST_CALCULATED and book.cell_count <= _MOST_CELLS
    values = values_at(kept, [(at, row, column) for at, _, row, column in missing]) if missing and is_small else {}
    done, failed = list[str](), list[str]()
    for at, address, row, column in missing:
        grid, value = book.grids[at], values.get((at, row, column), _BEYOND_THE_ENGINE[0])
        is_beyond = isinstance(value, str) and value.startswith(_BEYOND_THE_ENGINE)
        grid.rows[row - 1][column - 1] = grid.formulas[address] if is_beyond else value
        if not grid.is_hidden and (is_beyond or value):
            (failed if is_beyond else done).append(f"{grid.title}!{address}")
    if done:
        book.remarks.append(f"Formulas that were saved without a value were calculated ({len(done):,} in all).")
    if failed:
        book.remarks.append(
            f"Formulas that could not be calculated have no value: {some_of(failed)}. "
            "Open the file in a spreadsheet and save it to get them."
        )
    return kept
