"""Tests that the user wrote in Python."""

import pytest

from counterpanel_engine.material.given_tests import read_tests
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_models.errors import InputError
from support.scripted import GEMMA, QWEN, run_scripted

RIGHT = "def half(n):\n    if n < 0:\n        raise ValueError('negative')\n    return n / 2"
WRONG = RIGHT.replace("n / 2", "n // 2")
PYTEST = """
import pytest
from my.maths import half

@pytest.fixture
def odd():
    yield 3

@pytest.mark.parametrize("n, result", [(0, 0), (4, 2), pytest.param(9, 0, marks=pytest.mark.xfail)])
def test_even(n, result):
    assert half(n) == pytest.approx(result)

class TestOthers:
    def test_odd(self, odd):
        assert half(odd) == 1.5

    def test_negative(self):
        with pytest.raises(ValueError, match="neg"):
            half(-1)

@pytest.mark.skip(reason="later")
def test_later():
    assert False
"""
UNITTEST = """
import unittest
import maths

class Halves(unittest.TestCase):
    def setUp(self):
        self.n = 3

    def test_odd(self):
        self.assertEqual(maths.half(self.n), 1.5)

if __name__ == "__main__":
    unittest.main()
"""
DOCTEST = ">>> half(3)\n1.5\n>>> half(-1)\nTraceback (most recent call last):\nValueError: negative\n"
FILES = {
    "asserts": ("n = 3\nassert half(2) == 1\nassert 1.5 == half(n), 'odd'", 2, ("half(n)", "1.5", "1")),
    "a checker": ("def check(f):\n    assert f(3) == 1.5\ncheck(half)", 1, ("f(3)", "1.5", "1")),
    "pytest": (PYTEST, 4, ("half(odd)", "1.5", "1")),
    "unittest": (UNITTEST, 1, ("Halves.test_odd", "to pass", "AssertionError: 1 != 1.5")),
    "doctests": (f"Halving:\n```\n{DOCTEST}```", 2, ("half(3)", "1.5", "1")),
    "spaces at line ends": (DOCTEST.replace("\n", "  \n"), 2, ("half(3)", "1.5", "1")),
    "a docstring": (f'def half(n):\n    """\n{DOCTEST}"""\n    return n / 2', 2, ("half(3)", "1.5", "1")),
    "its own copy": (f"{RIGHT}\nif __name__ == '__main__':\n    assert half(3) == 1.5", 1, ("half(3)", "1.5", "1")),
}


def audit(draft, tests, script=None):
    request = AuditRequest(question="Halve a number.", draft=draft, tests=read_tests(tests, "t"), route="tests")
    return run_scripted(request, script or (lambda asked: None), [QWEN, GEMMA])[0]


@pytest.mark.parametrize(("tests", "total", "failure"), FILES.values(), ids=FILES)
def test_each_form_passes_right_code_and_fails_wrong_code(tests, total, failure):
    right, wrong = audit(RIGHT, tests), audit(WRONG, tests)
    assert (right.verdict, right.result.tests.passed, right.result.tests.total) == ("confirmed", total, total)
    found = wrong.result.counterexample
    assert (wrong.verdict, (found.input, found.expected, found.actual)) == ("refuted", failure)


def test_the_blocks_that_a_script_enters_are_known():
    assert audit(RIGHT, "assert half(2) == 1").result.tests.unreached_lines == [3]


@pytest.mark.parametrize(
    ("tests", "why"),
    [
        ("import numpy\nassert half(2) == numpy.float64(1)", "numpy.float64"),
        ("from maths import halve\nassert halve(2) == 1", "maths.halve"),
        ("assert third(3) == 1", "third"),
        ("def test_it(tmp_path):\n    assert half(2) == 1", "tmp_path"),
        ("assert 1 + 1 == 2", "never call half"),
    ],
)
def test_tests_that_cannot_judge_the_code_neither_confirm_nor_refute_it(tests, why):
    run = audit(RIGHT, tests)
    assert (run.verdict, why in run.result.reason) == ("unverified", True)


def test_a_drafter_is_told_the_name_that_the_tests_call():
    def script(asked):
        asked.reply["code"] = RIGHT if "named half" in asked.prompt else "def other(n):\n    return 0"

    assert audit(None, PYTEST, script).verdict == "confirmed"


@pytest.mark.parametrize(
    ("written", "cause"),
    [("x = 1", "has no test"), ("assert half(2) = 1", "nor valid Python"), (">>>half(1)", "doctest")],
)
def test_a_file_without_a_usable_test_is_refused(written, cause):
    with pytest.raises(InputError, match=cause):
        read_tests(written, "t")


def test_a_copy_of_any_function_in_the_tests_hides_no_bug():
    both = "def up(n):\n    return n + {}\ndef down(n):\n    return n - {}\n"
    tests = both.format(1, 1) + "assert up(1) == 2\nassert down(1) == 0"
    verdicts = [audit(both.format(*steps), tests).verdict for steps in ((1, 1), (2, 1), (1, 2))]
    assert verdicts == ["confirmed", "refuted", "refuted"]


@pytest.mark.parametrize(
    ("end", "route", "verdict"), [(-1, None, "confirmed"), (0, None, "refuted"), (-1, "full", "unverified")]
)
def test_a_class_is_checked_by_its_tests(end, route, verdict):
    draft = f"class Pile:\n    def __init__(self, *all): self.all = all\n    def top(self): return self.all[{end}]"
    tests = read_tests("from piles import Pile\ndef test_top():\n    assert Pile(1, 2).top() == 2", "t")
    request = AuditRequest(question="Write a pile.", draft=draft, tests=tests, route=route)
    run, author = run_scripted(request, lambda asked: None, [QWEN, GEMMA])
    assert (run.verdict, author.asked) == (verdict, [])
