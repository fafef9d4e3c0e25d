"""Writes changed values into a run's own copy of its question and files, so that a rerun reads them as given."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from counterpanel_engine.domain.request import Request
from counterpanel_engine.material import cells
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.formulas import Value, Workbook
from counterpanel_engine.material.readers.delimited import delimited_records
from counterpanel_engine.material.sections import cells_of, row_line
from counterpanel_engine.whatif.changes import Changes
from counterpanel_engine.whatif.model import Model
from counterpanel_engine.whatif.parts import Lever, Result, Values, number_in, shown
from counterpanel_engine.worksheet.sensitivity import MOMENTS
from counterpanel_engine.worksheet.types import CellPlace, TextPlace

_AROUND_DIGITS = re.compile(r"[-−–(]*(?P<before>[^\d(−–-]*)[-−–(]*\d(?:.*\d)?\)?(?P<after>[^\d)]*)\)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Rewritten:
    question: str
    files: list[Attachment]
    """Those that changed."""
    facts: list[str]
    """The changes that have no place in the user's own words."""
    told: list[str]
    """Every change, for the plan and the record."""


def rewritten(request: Request, model: Model, changes: Changes) -> Rewritten:
    """Only the places that the changed inputs were read from, and the figures that are worked out from them."""
    claims = dict(_claims(model, changes))
    parts: list[Lever | Result] = [*model.levers.values(), *model.results.values()]
    before = {name: lever.value for name, lever in model.levers.items()} | model.calculated({})
    after = before | changes.values | claims | model.calculated(changes.values)
    moved = [each for each in parts if each.place and after[each.name] != before[each.name]]

    def with_spans(content: str, file: str) -> str:
        spans = {e.place: e for e in moved if isinstance(e.place, TextPlace) and e.place.file == file}
        for span, each in sorted(spans.items(), key=lambda each: -each[0].start):
            old, new = content[span.start : span.end], after[each.name]
            written = shown(new, each.unit) if each.unit in MOMENTS else _like(old, new)
            content = content[: span.start] + written + content[span.end :]
        return content

    files = []
    for file in request.attachments:
        own = {e.place: after[e.name] for e in moved if isinstance(e.place, CellPlace) and e.place.file == file.name}
        content, workbook = (
            _with_cells(file, with_spans(file.text, file.name), own),
            _workbook(file, model, before, after),
        )
        if content != file.text or workbook != file.workbook:
            remarks = (*file.remarks, "Some of its figures were changed in what-if, and the file itself was not.")
            kept = {"name": file.name, "sections": file.sections, "remarks": tuple(dict.fromkeys(remarks))}
            files.append(Attachment(text=content, workbook=workbook, is_from_picture=file.is_from_picture, **kept))
    told = changes.sentences
    placeless = [each.place is None and not each.members and each.is_listed for each in changes.moved]
    facts = [sentence for sentence, has_no_place in zip(told, placeless, strict=True) if has_no_place]
    followed = [model.levers[name] for name in claims]
    told += [
        f"Your figure of {shown(e.value, e.unit)} follows, and is now {shown(after[e.name], e.unit)}." for e in followed
    ]
    return Rewritten(with_spans(request.question, ""), files, facts, told)


def _claims(model: Model, changes: Changes) -> Iterator[tuple[str, Value]]:
    """A total that the user had right stays right."""
    sums = [each for each in model.results.values() if each.claimed and each.claimed not in changes.values]
    for result, now in zip(sums, model.read(changes.values, sums).values(), strict=True):
        is_in_words = isinstance(model.levers[result.claimed].place, TextPlace)
        if is_in_words and model.as_it_stands[result.name].holds and now.holds is False:
            yield result.claimed, now.value


def _like(old: str, value: Value, *, in_a_cell: bool = False) -> str:
    """In the old figure's currency and style."""
    if (number := number_in(value)) is None:
        return "" if value is None else shown(value)
    found = _AROUND_DIGITS.fullmatch(old)
    sides = found.group("before", "after") if found else ("".join(re.findall("[$€£¥]", old)[:1]), "")
    # A word such as "million" goes, since all the digits are written.
    before, after = (each if cells.is_currency(each.strip()) or each.strip() == "%" else "" for each in sides)
    number = abs(number) * (100 if "%" in after else 1)
    places = 10 if in_a_cell or number < 1 else 2
    digits = f"{number:{',' if ',' in old or not in_a_cell else ''}.{places}f}".rstrip("0").rstrip(".")
    if cells.decimal_mark([old]) == ",":
        digits = digits.replace(",", "").replace(".", ",")
    return f"{'-' * ((number_in(value) or 0) < 0)}{before}{digits}{after}"


def _with_cells(file: Attachment, content: str, moved: Mapping[CellPlace, Value]) -> str:
    lines, by_line = content.split("\n"), defaultdict[int, dict[int, Value]](dict)
    for cell, value in moved.items():
        by_line[cell.line][cell.index] = value
    records = dict(delimited_records(file.text, lambda _: 0)[0]) if moved and not file.sections else {}
    for line, values in by_line.items():
        old = cells_of(lines[line]) if file.sections else records[line + 1]
        new = [_cell(each, values[at]) if at in values else each for at, each in enumerate(old)]
        lines[line] = row_line(new) if file.sections else _in_place(lines[line], old, new)
    return "\n".join(lines)


def _cell(old: str, value: Value) -> str:
    if _ISO_DATE.match(old) and (days := number_in(value)) and 60 < days < 10**6:
        return (date(1899, 12, 30) + timedelta(days)).isoformat()
    return _like(old, value, in_a_cell=True)


def _in_place(line: str, old: list[str], new: list[str]) -> str:
    """Its separators and quotes stay as they are."""
    done = ""
    for was, now in zip(old, new, strict=True):
        if was and was in line:
            head, _, line = line.partition(was)
            done += head + now
    return done + line


def _workbook(file: Attachment, model: Model, before: Values, after: Values) -> Workbook | None:
    calculator = model.calculators.get(file.name)
    own = {
        at: after[name] for name, (its, at) in model.places.items() if its is calculator and after[name] != before[name]
    }
    if not (file.workbook and own):
        return file.workbook
    sheets = [
        sheet.model_copy(
            update={
                "rows": [[own.get((at, r, c), v) for c, v in enumerate(row, 1)] for r, row in enumerate(sheet.rows, 1)]
            }
        )
        for at, sheet in enumerate(file.workbook.sheets)
    ]
    return file.workbook.model_copy(update={"sheets": sheets})
