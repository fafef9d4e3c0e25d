"""A comparison as CSV: a row for each answer, with its model's measurements beside it."""

import csv
import io
import re
from collections.abc import Iterator

from counterpanel_engine.protocols.compare.result import CompareResult, Contestant
from counterpanel_engine.text.display import printable

_COLUMNS = (
    *("question", "topic", "expected", "model", "family", "answer", "mark", "text"),
    *("model_asked", "model_correct", "accuracy", "accuracy_low", "accuracy_high", "first_attempt_rate"),
    *("first_token_seconds", "tokens_per_second", "peak_bytes"),
)
# Where the list separator is a semicolon, a spreadsheet starts new cells inside ours.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\n]))(?=[\s\"]*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def spreadsheet(result: CompareResult) -> bytes:
    lines = io.StringIO()
    rows = ([*map(_inert, row), *[None] * (len(_COLUMNS) - len(row))] for row in _rows(result))
    csv.writer(lines).writerows([_COLUMNS, *rows])
    # Without the mark, Excel reads UTF-8 as the system's own encoding.
    return lines.getvalue().encode("utf-8-sig")


def _rows(result: CompareResult) -> Iterator[list[object]]:
    for number, asked in enumerate(result.questions):
        opening = [asked.question, asked.topic, asked.expected]
        if result.gate:
            tried = result.gate.briefs[number]
            mark = "unusable" if tried.verdict is None else "right" if tried.verdict == asked.expected else "wrong"
            yield [*opening, "the review", None, tried.verdict, mark, tried.recommendation]
        for model, given in zip(result.models, asked.answers, strict=True):
            yield [*opening, model.model, model.family, given.answer, given.mark, given.text, *_measurements(model)]


def _measurements(model: Contestant) -> list[object]:
    right, first = model.accuracy, model.first_attempt
    return [
        *(model.asked, model.correct),
        *((right.share, right.low, right.high) if right else [None] * 3),
        *(first and first.share, model.first_token_seconds, model.tokens_per_second, model.peak_bytes),
    ]


def _inert(value: object) -> object:
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    return _FORMULA_START.sub("'", printable(value))
