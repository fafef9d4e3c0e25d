"""Finds the quantities in the user's words and tables, and says which of them a formula's number is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from counterpanel_engine import text
from counterpanel_engine.material import cells
from counterpanel_engine.material.attachments import Attachment, once_a_file
from counterpanel_engine.material.grids import Grid, GridCell, grids_in, unit_of
from counterpanel_engine.material.large_files import summary_shown
from counterpanel_engine.material.references import place_of
from counterpanel_engine.material.relevance import terms_of
from counterpanel_engine.material.sections import clipped
from counterpanel_engine.material.sources import QUESTION
from counterpanel_engine.quantities.currencies import are_one_currency, currency_of
from counterpanel_engine.quantities.dates import DAY, Moment
from counterpanel_engine.quantities.finding import Found, quantities_in
from counterpanel_engine.quantities.measures import SECONDS
from counterpanel_engine.quantities.numbers import read_digits
from counterpanel_engine.quantities.values import SHARE, Measure, Value, size_of
from counterpanel_engine.worksheet.formulas import Refused
from counterpanel_engine.worksheet.types import CellPlace, Quantity, TextPlace

MOST_CHARS = 400_000
"""Of one file's prose, in which quantities are looked for."""
_NOTED_ROWS = 200
"""Of one table, in whose notes money is looked for."""
_NEAR_CHARS, _QUOTED_CHARS, _MOST_RIVALS = 40, 110, 40
_SENTENCE_END = re.compile(rf"[{text.SENTENCE_ENDS}]\s|\n")
_DIGITS = re.compile(r"\d{1,15}(?:[.,]\d{1,9}){0,4}")
LARGEST_COUNT = 12
"""Up to here, a model may have counted the things itself, or read a word for the number."""
_CONVERSIONS = (14, 16, 24, 26, 28, 30, 31, 52, 60, 100, 365, 366, 1000, 1024, 3600, 10**4, 10**6, 0.25, 0.5, 0.75, 1.5)
_RATIOS = (52 / 12, 4.345, 2.54, 25.4, 0.3048, 3.281, 1.609, 3.785, 4.546, 0.4536, 2.205, 28.35, 10.764, 3.1416)


@dataclass(frozen=True, eq=False)
class _Given:
    quantity: Quantity
    value: Value
    near: str
    """The words beside it, which tell it from an equal number."""


class Givens:
    def __init__(self, question: str, files: Sequence[Attachment] = ()) -> None:
        self.question, self.files = question, files

    @cached_property
    def grids(self) -> list[Grid]:
        return [grid for file in self.files for grid in grids_in(file) if grid.rows]

    @cached_property
    def amounts(self) -> list[Quantity]:
        """Those in prose, each figure that stands alone beside its name in a table, and money in a table's notes."""
        alone = (self._of_cell(g, cell) for g in self.grids for row in g.rows if (cell := row.only_figure))
        noted = (each for each in _among_words(self._worded(_NOTED_ROWS)) if currency_of(each.quantity.unit))
        return [each.quantity for each in (*self._in_prose, *alone, *noted)]

    def address_of(self, grid: Grid, cells: str) -> str:
        """As a formula must write it. Among several tables, each has a name of its own."""
        name = self._names[self.grids.index(grid)]
        return (
            f"{name}!{cells}" if re.fullmatch(r"[^\W\d]\w*", name) else "'{}'!{}".format(name.replace("'", "''"), cells)
        )

    def in_cells(self, sheet: str, first: str, last: str) -> list[Quantity]:
        named = [grid for grid, name in zip(self.grids, self._names, strict=True) if name.lower() == sheet.lower()]
        if len(grids := named if sheet else self.grids) != 1:
            known = f"Put one of these before the cell, with !: {', '.join(self._names)}" if self.grids else ""
            raise Refused(
                f"there is no {'table called ' + sheet if sheet else 'line called ' + first}. {known}".strip(". ")
            )
        grid = grids[0]
        found = [each for each in grid.between(place_of(first), place_of(last)) if not _is_words(each)]
        if not found:
            raise Refused(f"there is no figure in {first}" + f":{last}" * (first != last))
        is_across = len({each.row for each in found}) == 1
        return [
            self._of_cell(grid, each).quantity.model_copy(
                update={"step": grid.heading_of(each) if is_across else grid.step_of(each)}
            )
            for each in found
        ]

    def traced(self, written: str, value: Value, hint: str, taken: Sequence[Quantity]) -> Quantity:
        """`hint` names what the number is for. Of equal numbers, one that is not `taken` yet is preferred."""
        size = size_of(value)
        unit = value.kind if isinstance(value, Moment) else value.unit
        own = Quantity(written=written, value=float(size), unit=unit, source="assumed")
        is_constant = isinstance(value, Measure) and _is_constant(value)
        wanted, places = set(terms_of(f"{hint} {getattr(value, 'things', '')}")), {each.place for each in taken}

        def fit(given: _Given) -> tuple[bool, bool, int, bool, bool]:
            shared = len(wanted.intersection(terms_of(given.near)))
            place = given.quantity.place
            # Where a memo repeats a cell, a change to the workbook should reach the test.
            is_a_cell = isinstance(place, CellPlace)
            return bool(place), _has_its_unit(value, given.value), shared, place not in places, is_a_cell

        for is_converted, rivals in self._rivals(written, value):
            best = max((each for each in rivals[:_MOST_RIVALS] if _may_be(value, each.value)), key=fit, default=None)
            # The 12 of a year is not the $12 of a lunch, unless its line is named for that.
            if best is None or (is_constant and (is_converted or not any(fit(best)[1:3]))):
                continue
            found, is_bare = best.quantity, isinstance(value, Measure) and not (value.units or value.things)
            is_money = is_bare and not is_converted and bool(currency_of(found.unit))
            changed = {"written": written, "unit": found.unit if is_money else unit, "is_converted": is_converted}
            if is_converted or isinstance(value, Moment) or size == abs(size_of(best.value)):
                changed["value"] = own.value
            return found.model_copy(update=changed | {"is_converted": is_converted or (found.value or 0) < 0 < size})
        return own.model_copy(update={"source": "constant"}) if is_constant else own

    def _rivals(self, written: str, value: Value) -> Iterator[tuple[bool, list[_Given]]]:
        """Those that it equals, and then those of which it is another form."""
        if isinstance(value, Moment):
            yield False, self._by_size.get(_key(value), [])
            return
        # 1.200 was copied from a text in which it is over a thousand.
        if digits := re.search(r"(?<![\d.,])\d{1,3}\.\d{3}(?![\d.,])", written):
            yield (
                False,
                [each for each in self._by_size.get(value.size * 1000, []) if digits[0] in each.quantity.written],
            )
        yield False, self._by_size.get(abs(value.size), [])
        yield True, self._by_size.get(_key(value), []) if value.units else []
        yield True, self._other_forms.get(abs(value.size), [])

    @cached_property
    def _names(self) -> list[str]:
        titles = [each.title for each in self.grids]
        return [
            each if (count := titles[:at].count(each)) == 0 else f"{each}_{count + 1}" for at, each in enumerate(titles)
        ]

    @cached_property
    def _by_size(self) -> dict[object, list[_Given]]:
        found = defaultdict(list)
        in_cells = (self._of_cell(g, c) for g in self.grids for row in g.rows for c in row.cells if c.value is not None)
        for each in (*self._in_prose, *in_cells, *self._without_a_place()):
            sizes = (
                {_key(each.value), abs(size_of(each.value))} if isinstance(each.value, Measure) else {_key(each.value)}
            )
            for key in sizes:
                found[key].append(each)
        return found

    @cached_property
    def _other_forms(self) -> dict[Fraction, list[_Given]]:
        """45p as 0.45, 20% off as 0.8, 2.5 hours as 150, and 1.2 tonnes as 1200."""
        found = defaultdict(list)
        for each in dict.fromkeys(given for some in self._by_size.values() for given in some):
            if isinstance(value := each.value, Moment):
                continue
            size = abs(value.size)
            forms = {size * 100, 1 + size, 1 - size} if value.unit == SHARE else {size * 1000, size / 1000, size / 100}
            if value.unit in SECONDS:
                forms = {size * SECONDS[value.unit] / SECONDS[unit] for unit in ("minute", "hour", "day", "month")}
            for form in forms | ({size * 100} if size < 1 else set()):
                found[form].append(each)
        return found

    @cached_property
    def _in_prose(self) -> list[_Given]:
        in_files = (each for file in self.files for each in _in_prose_of(file))
        return [*_in_passage(self.question, "", 0, QUESTION), *in_files]

    def _without_a_place(self) -> Iterator[_Given]:
        """Numbers among a cell's words or in a large table's summary, and digits that were read another way."""
        summed = [(each.where, each.text) for file in self.files for each in summary_shown(file)]
        yield from _among_words([*self._worded(None), *summed])
        for where, passage in [(QUESTION, self.question), *((file.name, file.text) for file in self.files)]:
            for digits in set(_DIGITS.findall(passage[:MOST_CHARS])):
                if (number := read_digits(digits)) and not _is_constant(value := Measure(number.value)):
                    yield _Given(
                        Quantity(written=digits, value=float(value.size), source="text", where=where), value, ""
                    )

    def _worded(self, most_rows: int | None) -> list[tuple[str, str]]:
        rows = (row for grid in self.grids for row in grid.rows[:most_rows])
        return [(row.where, cell.written) for row in rows for cell in row.filled if cell.value is None]

    def _of_cell(self, grid: Grid, cell: GridCell) -> _Given:
        size = cell.value
        unit = cell.unit or unit_of(grid.heading_of(cell)).removesuffix(SHARE)
        row, label = grid.row_of(cell).passage, grid.label_of(cell)
        quantity = Quantity(
            written=cell.written,
            value=None if size is None else float(min(max(size, Fraction(-(10**30))), Fraction(10**30))),
            unit=unit,
            source="unknown" if size is None else "cell",
            label=label,
            place=CellPlace(file=grid.file, line=cell.line, index=cell.index, address=f"{grid.title}!{cell.address}"),
            quote=clipped(row.text, 2 * _QUOTED_CHARS),
            where=row.where,
        )
        units = ((unit, 1),) * bool(currency_of(unit))
        return _Given(quantity, Measure(cell.value or Fraction(0), units, SHARE * (unit == SHARE)), label)


@once_a_file
def _in_prose_of(file: Attachment) -> Sequence[_Given]:
    contents, starts, found = file.contents, [0], list[_Given]()
    for line in contents.lines:
        starts.append(starts[-1] + len(line) + 1)
    is_german = cells.decimal_mark(re.findall(r"\d[\d.,]*\d", file.text[:MOST_CHARS])) == ","
    for at in (each for each in contents.prose() if starts[each] < MOST_CHARS):
        found += _in_passage(contents.lines[at], file.name, starts[at], contents.where(at), is_german)
    return found


def _is_words(cell: GridCell) -> bool:
    """TBC stands for a figure, though not a known one."""
    return cell.value is None and (not cells.is_placeholder(cell.written) or not cell.written.strip("-–—"))


def _among_words(passages: Sequence[tuple[str, str]]) -> Iterator[_Given]:
    for where, passage in passages:
        for each in _in_passage(passage, "", 0, where):
            yield _Given(each.quantity.model_copy(update={"place": None}), each.value, each.near)


def _in_passage(passage: str, file: str, offset: int, where: str, has_commas: bool | None = None) -> Iterator[_Given]:
    if has_commas is None:
        has_commas = cells.decimal_mark(re.findall(r"\d[\d.,]*\d", passage)) == ","
    for each in quantities_in(passage[:MOST_CHARS], has_decimal_commas=has_commas):
        quantity = Quantity(
            written=passage[each.start : each.end],
            value=float(size_of(each.value)),
            unit=each.value.kind if isinstance(each.value, Moment) else each.value.unit,
            source="text",
            place=TextPlace(file=file, start=offset + each.start, end=offset + each.end),
            quote=_around(passage, each, _QUOTED_CHARS),
            where=where,
        )
        yield _Given(quantity, each.value, _near(passage, each))


def _around(passage: str, found: Found, reach: int) -> str:
    """Its sentence, as far as that is within reach."""
    *earlier, before = _SENTENCE_END.split(passage[max(found.start - reach, 0) : found.start])
    after = passage[found.end : found.end + reach]
    end = _SENTENCE_END.search(after)
    opening = "…" * (found.start > reach and not earlier)
    closing = after[: end.end()] if end else after + "…" * (found.end + reach < len(passage))
    return text.one_line(f"{opening}{before}{passage[found.start : found.end]}{closing}")


def _near(passage: str, found: Found) -> str:
    before = re.split(r"\d|[.;\n] ?", passage[max(found.start - _NEAR_CHARS, 0) : found.start])[-1]
    return f"{before} " + re.split(r"\d|[.,;\n]", passage[found.end : found.end + _NEAR_CHARS // 2])[0]


def _key(value: Value) -> object:
    """Equal for one moment with and without its year, and for one length of time in any unit."""
    if isinstance(value, Measure):
        return ("seconds", abs(value.size) * SECONDS[value.unit]) if value.unit in SECONDS else abs(value.size)
    if value.kind in ("date", "yearless"):
        return value.day.month, value.day.day
    return value.kind, value.seconds % (DAY // 2) if value.kind == "time" else value.seconds // DAY


def _may_be(ours: Value, theirs: Value) -> bool:
    if isinstance(ours, Moment) or isinstance(theirs, Moment):
        return isinstance(ours, Moment) == isinstance(theirs, Moment)
    return not (ours.currency and (theirs.unit in SECONDS or theirs.unit == SHARE))


def _has_its_unit(ours: Value, theirs: Value) -> bool:
    if isinstance(ours, Moment) or isinstance(theirs, Moment):
        return True
    if ours.currency or theirs.currency:
        return are_one_currency(ours.currency, theirs.currency)
    return (ours.unit == SHARE) == (theirs.unit == SHARE) and (ours.units[:1] == theirs.units[:1] or not ours.units)


def _is_constant(value: Measure) -> bool:
    if value.currency or value.unit == SHARE:
        return value.size in (0, 1)
    size = float(value.size)
    is_a_count = value.size.denominator == 1 and 0 <= size <= LARGEST_COUNT
    return is_a_count or size in _CONVERSIONS or any(abs(size - each) < each / 200 for each in _RATIOS)
