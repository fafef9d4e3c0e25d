"""Turns a question, a file or the name of a built-in set into a request."""

from pathlib import Path
from typing import Any

from counterpanel_engine import text
from counterpanel_engine.material.question_sets import read_questions
from counterpanel_engine.protocols.compare import built_in
from counterpanel_engine.requests import CompareRequest
from counterpanel_models.errors import InputError

BUILT_IN = (built_in.BASICS, *built_in.GATE_SETS)


def compare_request(source: str | None, **fields: Any) -> CompareRequest:
    if (source is None) == (fields.get("question") is None):
        raise InputError("A comparison takes one question or one set of questions. Give one of the two.")
    return CompareRequest.build(**(fields if source is None else fields | _from_set(source)))


def _from_set(source: str) -> dict[str, Any]:
    if source in BUILT_IN:
        is_gate = source in built_in.GATE_SETS
        questions = tuple(built_in.gate_cases(source) if is_gate else built_in.basics())
        title = f"The built-in set {source}: {len(questions)} {'briefs' if is_gate else 'questions'}"
        mode = "gate" if is_gate else "scorecard"
        return {"question": title, "mode": mode, "questions": questions, "remarks": [built_in.LABEL]}
    if source.replace("-", "").isalnum() and len(source) < 100 and not Path(source).exists():
        raise InputError(f"There is no file or built-in set named {source!r}. The sets are {', '.join(BUILT_IN)}.")
    questions, remarks = read_questions(source)
    title = f"{text.storable(Path(source).name)}: {len(questions):,} question{'s' * (len(questions) > 1)}"
    return {"question": title, "mode": "scorecard", "questions": questions, "remarks": remarks}
