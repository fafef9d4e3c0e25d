"""Writes changed values into a run's own copy of its question and files, so that a rerun reads them as given."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from counterpanel_engine.domain.request import Request
from counterpanel_engine.figures.recipes import Cell, Span
from counterpanel_engine.material import cells
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.formulas import Value, Workbook
from counterpanel_engine.material.readers.delimited import delimited_records
from counterpanel_engine.material.sections import cells_of, row_line
from counterpanel_engine.protocols.check.givens import stems
from counterpanel_engine.whatif.amounts import number_in, shown
from counterpanel_engine.whatif.changes import Changes
from counterpanel_engine.whatif.model import Model
from counterpanel_engine.whatif.opening import givens_of
from counterpanel_engine.whatif.parts import Lever, Result, Values
from counterpanel_engine.whatif.scenarios import holds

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
    calculated = model.calculated(changes.values)
    parts: list[Lever | Result] = [*model.levers.values(), *model.results.values()]
    before = {name: lever.value for name, lever in model.levers.items()} | model.calculated({})
    after = before | changes.values | calculated
    moved = {each.place: after[each.name] for each in parts if each.place and after[each.name] != before[each.name]}
    said = dict([*_claims(model, changes), *_repeated(request, parts, before, after)])
    spans = said | {place: value for place, value in moved.items() if isinstance(place, Span)}
    files = []
    for file in request.attachments:
        own = {place: value for place, value in moved.items() if isinstance(place, Cell) and place.file == file.name}
        content, workbook = _with_spans(_with_cells(file, own), spans), _workbook(file, model, before, after)
        if content != file.text or workbook != file.workbook:
            remarks = (*file.remarks, "Some of its figures were changed in what-if, and the file itself was not.")
            kept = {"name": file.name, "sections": file.sections, "remarks": tuple(dict.fromkeys(remarks))}
            files.append(Attachment(text=content, workbook=workbook, **kept))
    told = changes.sentences
    placeless = [each.place is None and not each.members and each.is_listed for each in changes.moved]
    facts = [sentence for sentence, has_no_place in zip(told, placeless, strict=True) if has_no_place]
    told += [
        f"In “{span.sentence}”, {_old(span)} follows, and is now {_like(_old(span), new)}."
        for span, new in said.items()
    ]
    return Rewritten(_with_spans(request.question, spans), files, facts, told)


def _claims(model: Model, changes: Changes) -> Iterator[tuple[Span, Value]]:
    """A total that the user had right stays right."""
    for name, now in model.read(changes.values, [each for each in model.results.values() if each.recipe]).items():
        result, before = model.results[name], model.as_it_stands[name]
        claimed = result.recipe and result.recipe.goal and result.recipe.goal.claimed
        if claimed and isinstance(claimed.place, Span) and holds(result, before) and holds(result, now) is False:
            yield claimed.place, now.value


def _repeated(
    request: Request, parts: list[Lever | Result], before: Values, after: Values
) -> Iterator[tuple[Span, Value]]:
    """Where a memo repeats a cell's amount, the two would otherwise contradict each other."""
    by_value = defaultdict(list)
    for each in parts:
        if isinstance(each.place, Cell):
            by_value[number_in(before[each.name])].append(each)
    for given in (each for each in givens_of(request) if each.currency and each.value):
        alike = by_value.get(float(given.value or 0), [])
        named = [each for each in alike if stems(each.label) & stems(given.phrase)]
        is_uneven = len(re.sub(r"\D", "", given.written).strip("0")) > 1
        new = {after[each.name] for each in named or alike * is_uneven}
        if len(new) == 1 and (value := number_in(new.pop())) is not None and value != before[alike[0].name]:
            yield Span(sentence=given.sentence.text, start=given.start, end=given.end), value


def _old(span: Span) -> str:
    return span.sentence[span.start : span.end]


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


def _with_cells(file: Attachment, moved: dict[Cell, Value]) -> str:
    lines, by_line = list(file.contents.lines), defaultdict[int, dict[int, Value]](dict)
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


def _with_spans(content: str, spans: dict[Span, Value]) -> str:
    by_sentence = defaultdict(list)
    for span in sorted(spans, key=lambda each: -each.start):
        by_sentence[span.sentence].append(span)
    for sentence, its_spans in by_sentence.items():
        # A sentence is kept with single spaces, whatever the text has between its words.
        for found in reversed(list(re.finditer(r"\s+".join(map(re.escape, sentence.split(" "))), content))):
            visible = [found.start() + each.start() for each in re.finditer(r"\S|\s+", found[0])] + [found.end()]
            for span in its_spans:
                content = content[: visible[span.start]] + _like(_old(span), spans[span]) + content[visible[span.end] :]
    return content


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
