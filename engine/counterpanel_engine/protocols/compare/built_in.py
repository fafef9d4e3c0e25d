"""The question sets that ship with the product."""

from collections.abc import Iterator

from counterpanel_engine.material.question_sets import Question
from counterpanel_resources import load

BASICS = "basics"
GATE_SETS = {"gate": slice(None), "gate-tuned": slice(None, 5), "gate-held-out": slice(5, None)}
LABEL = "This built-in set is model-written."


def basics() -> Iterator[Question]:
    """No answer is stored: each is what its program prints."""
    from counterpanel_engine.sandbox.programs import run_program

    for topic, items in load("sets/basics").items():
        for item in items:
            text = item.get("question") or f"What does this Python program print?\n{item['program'].strip()}"
            ran = run_program(item["program"])
            if ran.value is None:
                raise RuntimeError(f"the program of a built-in question failed: {ran.error}")
            yield Question(text=text, answer=ran.value, topic=topic.replace("_", " "))


def gate_cases(name: str) -> Iterator[Question]:
    for pair in load("sets/gate")["pair"][GATE_SETS[name]]:
        for version, verdict, flaw in (("sound", "GO", None), ("flawed", "HOLD", pair["flaw"])):
            text = pair["brief"].replace("{}", pair[version])
            yield Question(text=text, answer=verdict, topic=pair["name"], options=pair["options"], flaw=flaw)
