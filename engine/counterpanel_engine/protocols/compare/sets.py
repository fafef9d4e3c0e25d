"""Sets of questions: those that ship with the product, and the user's own."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from counterpanel_engine import text
from counterpanel_engine.material.question_sets import Question, read_questions
from counterpanel_models.errors import InputError
from counterpanel_resources import load

BASICS = "basics"
GATE_SETS = {"gate": slice(None), "gate-tuned": slice(None, 5), "gate-held-out": slice(5, None)}
BUILT_IN = (BASICS, *GATE_SETS)
LABEL = "This built-in set is model-written."


def basics() -> Iterator[Question]:
    """No answer is stored: each is what its program prints."""
    from counterpanel_engine.sandbox.programs import run_program

    for topic, items in load("sets/basics").items():
        for item in items:
            asked = item.get("question") or f"What does this Python program print?\n{item['program'].strip()}"
            ran = run_program(item["program"])
            if ran.value is None:
                raise RuntimeError(f"the program of a built-in question failed: {ran.error}")
            yield Question(text=asked, answer=ran.value, topic=topic.replace("_", " "))


def gate_cases(name: str) -> Iterator[Question]:
    for pair in load("sets/gate")["pair"][GATE_SETS[name]]:
        for version, verdict, flaw in (("sound", "GO", None), ("flawed", "HOLD", pair["flaw"])):
            brief = pair["brief"].replace("{}", pair[version])
            yield Question(text=brief, answer=verdict, topic=pair["name"], options=pair["options"], flaw=flaw)


def fields_from(source: str) -> dict[str, Any]:
    if source in BUILT_IN:
        is_gate = source in GATE_SETS
        questions = tuple(gate_cases(source) if is_gate else basics())
        title = f"The built-in set {source}: {len(questions)} {'briefs' if is_gate else 'questions'}"
        mode = "gate" if is_gate else "scorecard"
        return {"question": title, "mode": mode, "questions": questions, "remarks": [LABEL]}
    if source.replace("-", "").isalnum() and len(source) < 100 and not Path(source).exists():
        raise InputError(f"There is no file or built-in set named {source!r}. The sets are {', '.join(BUILT_IN)}.")
    questions, remarks = read_questions(source)
    title = f"{text.storable(Path(source).name)}: {len(questions):,} question{'s' * (len(questions) > 1)}"
    return {"question": title, "mode": "scorecard", "questions": questions, "remarks": remarks}
