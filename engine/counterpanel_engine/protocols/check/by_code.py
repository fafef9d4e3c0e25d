"""The tests that need no model: written sums, dates that cannot be, and the tables' own arithmetic."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from counterpanel_engine import text
from counterpanel_engine.figures.check import sums_in
from counterpanel_engine.figures.marks import Figure
from counterpanel_engine.material.attachments import Attachment, once_a_file
from counterpanel_engine.material.sections import Passage
from counterpanel_engine.material.sources import QUESTION
from counterpanel_engine.protocols.check.result import CheckResult, Finding, Outcome, Passed
from counterpanel_engine.protocols.check.tables import check_tables
from counterpanel_engine.quantities.dates import WEEKDAYS, moments_in
from counterpanel_engine.text.phrases import Phrases
from counterpanel_engine.worksheet import text_form
from counterpanel_engine.worksheet.formulas import Refused
from counterpanel_engine.worksheet.givens import Givens
from counterpanel_engine.worksheet.structure import joined
from counterpanel_engine.worksheet.types import CODE, Worksheet

MOST_SENTENCES = 2000
"""Of one file."""
_LONGEST_SENTENCE, _MOST_SUMS = 1500, 24
_Sums = Sequence[tuple[Figure, Passage]]
_OPEN_SUM = re.compile(r"(?<=[+×*=/−])[ \t]*\n(?!\n)|(?<=\d)[ \t]*\n(?=[×=])")
"""A line that breaks inside a sum."""


def check_by_code(givens: Givens, say: Phrases) -> CheckResult:
    outcomes: list[Outcome] = []
    sheets: list[Worksheet] = []
    untested: list[str] = []
    for file in (None, *givens.files):
        sentences = sentences_in(file) if file else _sentences(QUESTION, givens.question)
        its: list[Outcome] = [outcome for each in sentences for outcome in _dates(each, say)]
        for figure, sentence in _sums_of(file) if file else _sums(sentences):
            its.append(_sum(figure, sentence, say))
            sheets += _lines(figure, givens) if len(sheets) < _MOST_SUMS else []
        if len(sentences) == MOST_SENTENCES:
            name = file.name if file else QUESTION
            untested.append(f"Written sums were redone only in the first {MOST_SENTENCES:,} sentences of {name}.")
        if file:
            # A copy, since a run marks its findings.
            tables = _tables_of(file).model_copy(deep=True)
            its, untested = [*tables.findings, *tables.passed, *its], untested + tables.untested
        outcomes += map(_doubted, its) if file and file.is_from_picture else its
    findings = [each for each in outcomes if isinstance(each, Finding)]
    passed = [each for each in outcomes if isinstance(each, Passed)]
    return CheckResult(worksheet=joined(sheets), findings=findings, passed=passed, untested=untested)


_tables_of = once_a_file(check_tables)


@once_a_file
def _sums_of(file: Attachment) -> _Sums:
    return _sums(sentences_in(file))


def _sums(sentences: Sequence[Passage]) -> _Sums:
    return [(figure, each) for each in sentences if re.search(r"\d\D.*\d", each.text) for figure in sums_in(each.text)]


def sentences_in(file: Attachment) -> Sequence[Passage]:
    contents, found = file.contents, list[Passage]()
    carried, where = "", ""
    for at in contents.prose():
        line, where = f"{carried} {contents.lines[at]}", where if carried else contents.where(at)
        carried = line if len(line) < _LONGEST_SENTENCE and _OPEN_SUM.search(f"{line}\n") else ""
        found += [] if carried else _sentences(where, line)
        if len(found) >= MOST_SENTENCES:
            break
    return found[:MOST_SENTENCES]


def _sentences(where: str, words: str) -> list[Passage]:
    whole = text.sentences(_OPEN_SUM.sub(" ", words))
    return [Passage(where, each[:_LONGEST_SENTENCE]) for each in islice(whole, MOST_SENTENCES)]


def _doubted(outcome: Outcome) -> Outcome:
    """A digit may have been misread from the picture."""
    return outcome.model_copy(update={"status": "open"}) if isinstance(outcome, Finding) else outcome


def _sum(figure: Figure, sentence: Passage, say: Phrases) -> Outcome:
    place = {"quote": sentence.text, "where": sentence.where, "working": f"{figure.working} = {figure.value}"}
    if figure.right:
        return Passed(kind="figure", text=say("sum_holds", stated=figure.text), is_a_written_sum=True, **place)
    told = say("sum_fails", working=figure.working or "", value=figure.value or "", stated=figure.text)
    return Finding(kind="wrong_figure", status="proven", text=told, is_a_written_sum=True, **place)


def _lines(figure: Figure, givens: Givens) -> list[Worksheet]:
    """Nothing, if the sum is right only after a step that it does not spell out."""
    form = f"{text_form.COUNTS_ON} {figure.working} = {figure.text}\nresult = {figure.working}\n"
    try:
        sheet = text_form.read(f"{form}check result = {figure.text}", givens, CODE, lists_unused=False)
    except Refused:
        return []
    return [sheet] * (sheet.tests[0].holds == figure.right)


def _dates(sentence: Passage, say: Phrases) -> Iterator[Finding]:
    place = {"quote": sentence.text, "where": sentence.where}
    for each in moments_in(sentence.text) if re.search(r"\d", sentence.text) else ():
        written, moment = sentence.text[each.start : each.end], each.moment
        # "In June 31 people came" is no date.
        if moment is None and each.is_day_first:
            yield Finding(kind="wrong_figure", status="proven", text=say("no_such_date", date=written), **place)
        elif moment and moment.kind == "date" and each.weekday not in (None, moment.weekday):
            told = say("wrong_weekday", date=written, weekday=WEEKDAYS[moment.weekday])
            yield Finding(kind="wrong_figure", status="proven", text=told, **place)
