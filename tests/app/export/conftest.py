"""Runs of every kind, in which each text that a seat or a user wrote can be replaced."""

import itertools
from datetime import date

import pytest

from counterpanel_engine.domain.outcomes import ExitCondition, Outcome
from counterpanel_engine.domain.run import Difference, RerunRecord, RunWarning, SeenFile, UsedModel
from counterpanel_engine.material import given_tests
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.protocols.answer.protocol import AnswerRequest
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.panel.request import PanelRequest
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.protocols.review.result import ReviewRun
from support.scripted import GEMMA, MISTRAL, QWEN, attempts_of, run_scripted

MODELS = (QWEN, GEMMA, MISTRAL)
CODE = "def double(x):\n    return x * x"
OPTIONS = tuple(f"Take road {name}" for name in ("one", "two", "three", "four", "five", "six", "seven", "eight"))
# The fields of a run that hold what a seat or a user wrote.
PROSE = {
    *("question", "error", "name", "focus", "reading", "arguments", "risks", "warning", "oppositions", "challenge"),
    *("overestimated", "underestimated", "contradictions", "blind_spots", "blockers", "blocker", "answer", "questions"),
    *("entry", "action", "exit", "hard_stop", "recommendation", "conclusion", "position", "text", "look_at"),
    *("would_sink", "quote", "argument", "doubt", "point", "best_argument", "issue", "sides", "reasoning", "note"),
    *("would_reverse", "minority_view", "reason", "before", "after", "working", "program", "output", "mechanism"),
    *("symptom", "input", "expected", "actual", "facts", "options", "grounds"),
}


def _divided(asked):
    if asked.step == "report":
        asked.reply["conclusion"] = OPTIONS["ABCDEFGH".index(asked.seat)]
    elif asked.step == "judge":
        names = itertools.chain(["retain"], itertools.cycle(["overturn", "needs_more_evidence"]))
        for ruling, name in zip(asked.reply["rulings"].values(), names, strict=False):
            ruling["ruling"] = name
    elif asked.step == "blind":
        asked.reply["position"] = OPTIONS["ABCD".index(asked.seat)]
    elif asked.step == "final" and asked.seat in "BC":
        asked.reply["position"] = OPTIONS[0]
        for response in asked.reply.get("responses", {}).values():
            response["stance"] = "concede" if asked.seat == "B" else "defend"


def _traced(asked):
    if asked.step == "code":
        asked.reply["code"] = "def double(x):\n    return x + x"
    elif asked.step == "cases":
        asked.reply["cases"] = [{"args": f"[{n}]", "expected": str(2 * n)} for n in range(len(asked.reply["cases"]))]


def _audit(question="What is 6 times 7?", draft="42", **fields):
    return AuditRequest(question=question, draft=draft, **fields)


def _tests(*pairs):
    return given_tests.tests_from([{"args": [given], "expected": expected} for given, expected in pairs])


DOUBLE = "Write a function double(x) that doubles a number."
STOCK = Attachment(name="stock.txt", text="We hold 6 crates of 7 boxes.")
SCRIPTS = {
    "review": (ReviewRequest(question="Which road?", options=OPTIONS, specialists=6), _divided),
    "review-unjudged": (ReviewRequest(question="Which road?"), lambda asked: "" if asked.step == "judge" else None),
    "panel": (PanelRequest(question="Which road?", options=OPTIONS, panelists=4), _divided),
    "panel-quick": (PanelRequest(question="Which road?", quick=True), None),
    "panel-failed": (PanelRequest(question="Which road?"), lambda asked: "" if asked.seat == "B" else None),
    "audit-full": (_audit(draft=None, checks=3), None),
    "audit-partial": (_audit(DOUBLE, CODE, tests=_tests((2, 4)), route="partial"), _traced),
    "audit-tests": (_audit(DOUBLE, CODE, tests=_tests((3, 6), (4, 8)), route="tests"), None),
    "audit-measure": (_audit("How many boxes do we hold?", attachments=(STOCK,), route="measure"), None),
    "audit-design": (_audit("Design a nightly backup.", None, route="design"), None),
    "audit-skip": (_audit("Who wrote Middlemarch?", None, route="skip"), None),
    "answer": (AnswerRequest(question="Which road?"), None),
    "failed": (ReviewRequest(question="Which road?"), lambda asked: ""),
}
_made = {}


def _make(name):
    if name in ("cancelled", "interrupted"):
        return ReviewRun(id="0123456789", status=name, question="Which road?", seed=7, created_at="2026-01-02"), []
    if name == "crowded":
        run, attempts = _made_once("review")
        return run.model_copy(update=_crowd()), attempts
    request, script = SCRIPTS[name]
    run, _ = run_scripted(request.model_copy(update={"seed": 7}), script, MODELS)
    return run, attempts_of(run)


def _crowd():
    changed = [Difference(what=what, before=["Walk", "Wait"], after=["Ride"]) for what in ("plan", "blockers")]
    return {
        "warnings": [RunWarning(code="seat-replaced", text=f"Seat {n} was given to another model.") for n in range(9)],
        "attachments": [SeenFile(name=f"file-{n}.csv", shown="", note=f"{n}0% was left out.") for n in range(9)],
        "models": [UsedModel(name="qwen", family="qwen", ref="/home/ann/qwen-q4.gguf", sha256="5e" * 32)],
        "rerun": RerunRecord(of="abcdef0123", facts=["The bridge is shut."], changed=changed, unchanged=["verdict"]),
        "outcome": Outcome(
            exit_conditions=[ExitCondition(number=n, text="Arrive", met_on=date(2026, 2, n)) for n in (1, 2, 3)],
            look_again=date(2026, 3, 1),
            turned_out="held",
            note="It was quicker.",
            recorded_on=date(2026, 3, 2),
        ),
    }


def _made_once(name):
    if name not in _made:
        _made[name] = _make(name)
    return _made[name]


def _reworded(value, change, key=None):
    if isinstance(value, dict):
        return {name: _reworded(each, change, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_reworded(each, change, key) for each in value]
    return change(value) if isinstance(value, str) and value and key in PROSE else value


@pytest.fixture(params=[*SCRIPTS, "cancelled", "interrupted", "crowded"])
def kind(request):
    return request.param


@pytest.fixture
def made():
    """`made(kind, change)` is a run in which `change` has rewritten every text."""

    def run_of(name, change=lambda text: text):
        run = _made_once(name)[0]
        return type(run).model_validate(_reworded(run.model_dump(), change))

    return run_of


@pytest.fixture
def attempts(kind):
    return _made_once(kind)[1]
