"""The seams: one service, one registry, and remedies that each front end words."""

import re

import pytest
from pydantic import ValidationError

import counterpanel
from counterpanel.cli import remedies as command_line
from counterpanel.gui.kit import remedies as window
from counterpanel.service import runs
from counterpanel_engine.domain.protocol import Protocol
from counterpanel_engine.protocols.answer.protocol import AnswerRequest, AnswerRun
from counterpanel_engine.protocols.audit import protocol as audit
from counterpanel_engine.protocols.audit import triage
from counterpanel_models.errors import Advice, Remedy

DETAILS = {"kit": "kit-4gb", "run": "abc", "files": "a.gguf"}


def counting(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_triage_and_the_users_tests_run_once_for_a_plan_and_its_run(server, monkeypatch, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("It echoes.")
    triaged, tested = counting(monkeypatch, audit, "triage"), counting(monkeypatch, triage, "run_given_tests")
    tests = [{"args": [n], "expected": n} for n in range(3)]
    assert counterpanel.audit("Echo.", draft="def f(x): return x", tests=tests, attach=notes).passed
    assert (len(triaged), len(tested)) == (1, 1)
    assert counterpanel.ask("What is 15% of 240?", models="lab:qwen3").kind == "audit"
    assert len(triaged) == 2


def test_a_plan_cannot_be_changed(server):
    planned = runs.plan("panel", {"question": "Well?"}, runs.Terms(["lab:qwen3"]))
    with pytest.raises(ValidationError):
        planned.plan.calls = 0


def test_a_protocol_that_lacks_a_member_fails_at_once():
    class Half(Protocol):
        def prepare(self, request):
            return request

    with pytest.raises(TypeError, match="layout"):
        Half("Half", AnswerRequest, AnswerRun)


@pytest.mark.parametrize("remedy", Remedy)
def test_only_the_command_line_names_flags(remedy):
    advice = Advice("It failed.", remedy, DETAILS)
    assert advice.worded(command_line.WORDING).startswith("It failed. ")
    for wording in ({}, window.WORDING):
        assert not re.search(r"\s--?[a-z]|`counterpanel", advice.worded(wording))


def test_python_and_the_command_line_word_one_error_differently(cli):
    with pytest.raises(counterpanel.InputError, match=r"there are none\. Give some, or choose another route\.$"):
        counterpanel.audit("Echo.", route="tests")
    assert cli("audit", "Echo.", "--route", "tests")[2].endswith("there are none. Give them with --tests.\n")
