"""Reads a column's cells as numbers or dates. The column as a whole settles what one cell leaves open."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import Literal

from counterpanel_engine.quantities.currencies import CURRENCIES, currency_of
from counterpanel_engine.quantities.dates import month_numbers
from counterpanel_engine.quantities.mentions import numbers_in

Entry = str | int | float
DecimalMark = Literal[".", ","]

# Words such as "euros" are left to the full reader of amounts.
_SIGNS = sorted((each for each in CURRENCIES if len(each) <= 3), key=len, reverse=True)
_SIGN = rf"(?i:kr\.|{'|'.join(map(re.escape, _SIGNS))})"
_CURRENCY = re.compile(_SIGN)
_LETTER = r"[^\W\d_\u2e80-\U0010ffff]"
"""Of a script that puts spaces between its words."""
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER})|(?<=[a-z])(?=[A-Z]))"
_SPELT_OUT = "|".join(each for each in CURRENCIES if each.isalpha() and each.startswith(tuple(_SIGNS)))
# There is no euro in Europe.
_NAMED_CURRENCY = re.compile(rf"{_EDGE}(?:{_SIGN}|(?i:{_SPELT_OUT})){_EDGE}")
_PLACEHOLDER = re.compile(r"(?i)#?n/?a|tb[cd]|none|null|[-–—?]+|#\w+.*")
_AMOUNT = re.compile(
    rf"(?P<open>{_SIGN}?\s?\()?(?P<minus>[-−–])?\+?\s?(?:{_SIGN}\s?)?(?P<inner_minus>-)?"
    r"(?P<digits>[\d.,](?:[\d.,'’\s]{0,28}\d)?)(?P<exponent>[eE][-+]?\d\d?)?"
    rf"\s?(?:(?P<percent>%)|{_SIGN})?(?P<last_minus>-)?(?(open)\))(?:\[\^\w+\]|\s?[*†‡]{{1,3}})?"
)
_DIGIT = re.compile(r"\d")
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14})(\.\d{1,17})?")
_WHOLE = r"(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:{0}\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}})"
_DIGITS = {
    mark: re.compile(rf"(?=.*\d)({_WHOLE.format(group)}?)(?:[{mark}](\d+))?")
    for mark, group in ((".", r"[,'’\s]"), (",", r"[.'’\s]"))
}
_DATE = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(\s\d.*)?")
_MONTH = r"(?P<month>[^\W\d_]{3,12})\.?"
_NAMED_DATES = [
    re.compile(rf"{order},?[ -](?P<year>\d{{4}})")
    for order in (rf"(?P<day>\d\d?)[ -]{_MONTH}", rf"{_MONTH} (?P<day>\d\d?)")
]
_NARROWED = {ord(wide): unicodedata.normalize("NFKC", wide) for wide in "０１２３４５６７８９．，－＋％＄￥￡（）"}
_SAMPLE = 2000
_WORDY_SAMPLE, _WORDY_CHARS = 10, 40


def decimal_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The mark that most of the cells cannot be read without."""
    separated = (cell for cell in cells if "." in cell or "," in cell)
    lead = sum((_number(c, ".") is not None) - (_number(c, ",") is not None) for c in islice(separated, _SAMPLE))
    return "." if lead > 0 else "," if lead < 0 else None


def reads_two_ways(cell: str) -> bool:
    return ("." in cell or "," in cell) and len({_number(cell, "."), _number(cell, ",")} - {None}) == 2


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    return _number(cell, ".") is not None or _number(cell, ",") is not None


def is_placeholder(cell: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(cell))


def is_currency(cell: str) -> bool:
    return bool(_CURRENCY.fullmatch(cell))


def currencies_in(cells: Iterable[str]) -> list[str]:
    worded = (cell for cell in cells if not cell[-1:].isdigit() or not cell[0].isdigit())
    signs = _NAMED_CURRENCY.findall("\n".join(worded))
    return list(dict.fromkeys(currency_of(sign) or currency_of(sign.rstrip(".")) for sign in signs))


def typed(cells: Sequence[str], mark: DecimalMark) -> list[Entry]:
    """Numbers as numbers, dates as 2024-01-31, and the rest as written."""
    distinct = dict.fromkeys(cells)
    other: DecimalMark = "," if mark == "." else "."
    values: dict[str, Entry] = {}
    for cell in distinct:
        number = _number(cell, mark)
        if number is None and other in cell:
            number = _number(cell, other)
        if number is not None:
            values[cell] = number
    rest = [cell for cell in distinct if cell and cell not in values]
    values |= _dates(rest)
    # The full reader of amounts is slow, so a column has to show that it needs it.
    if any(_wordy(cell) is not None for cell in rest[:_WORDY_SAMPLE]):
        values |= {cell: number for cell in rest if (number := _wordy(cell)) is not None}
    return [values.get(cell, cell) for cell in cells]


def is_open_date(value: Entry) -> bool:
    """Left as written, since nothing in its column says whether the day or the month comes first."""
    found = isinstance(value, str) and _DATE.fullmatch(value)
    return bool(found and len(found[4]) > 1 and all(0 < int(part) <= 12 for part in (found[1], found[3])))


def _number(cell: str, mark: DecimalMark) -> int | float | None:
    if (plain := _PLAIN.fullmatch(cell)) and (mark == "." or not plain[1]):
        return _simplest(float(cell)) if plain[1] else int(cell)
    if not _DIGIT.search(cell):
        return None
    found = _AMOUNT.fullmatch(cell if cell.isascii() else cell.translate(_NARROWED))
    # A code such as 007 keeps its zeros by staying text.
    if not found or not (digits := _DIGITS[mark].fullmatch(found["digits"])):
        return None
    whole = re.sub(r"\D", "", digits[1]) or "0"
    sign = -1 if any(found.group("open", "minus", "inner_minus", "last_minus")) else 1
    exponent = int((found["exponent"] or "e0")[1:]) - 2 * bool(found["percent"])
    return sign * (_simplest(float(f"{whole}.{digits[2] or 0}e{exponent}")) if digits[2] or exponent else int(whole))


def _simplest(value: float) -> int | float:
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def _wordy(cell: str) -> int | float | None:
    """Such as 1.2 million, or 40 CAD."""
    found = numbers_in(cell) if len(cell) < _WORDY_CHARS and not re.match(r"0\d|[\d\W_]+$", cell) else []
    if len(found) != 1 or found[0].in_words or found[0].text != cell or abs(found[0].number.value) > 10**100:
        return None
    return _simplest(float(found[0].number.value))


def _in_digits(cell: str) -> str:
    named = _NAMED_DATES[0].fullmatch(cell) or _NAMED_DATES[1].fullmatch(cell)
    month = named and month_numbers().get(named["month"].lower())
    return f"{named['year']}-{month}-{named['day']}" if named and month else cell


def _dates(cells: Sequence[str]) -> dict[str, str]:
    found = {cell: match for cell in cells if (match := _DATE.fullmatch(_in_digits(cell)))}
    if 2 * len(found) < len(cells):
        return {}
    year_last = [match for match in found.values() if len(match[1]) < 4]
    day_first = any(int(match[1]) > 12 or (match[2] == "." and len(match[4]) == 4) for match in year_last)
    month_first = any(int(match[3]) > 12 for match in year_last)
    dates = {}
    for cell, match in found.items():
        first, middle, last = int(match[1]), int(match[3]), int(match[4])
        if len(match[1]) == 4:
            year, month, day = first, middle, last
        # With points and a short year, it may as well be a version number.
        elif day_first == month_first or len(match[4]) < (4 if match[2] == "." else 2):
            continue
        else:
            year = last if last >= 100 else last + (2000 if last < 69 else 1900)
            day, month = (first, middle) if day_first else (middle, first)
        try:
            dates[cell] = date(year, month, day).isoformat() + (match[5] or "")
        except ValueError:
            continue
    return dates
