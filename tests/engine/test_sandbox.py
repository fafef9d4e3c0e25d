import contextlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from counterpanel_engine.sandbox import interpreter
from counterpanel_engine.sandbox.functions import CannotRun, Code
from counterpanel_engine.sandbox.programs import run_program
from counterpanel_engine.sandbox.source import code_in
from counterpanel_engine.sandbox.values import is_as_expected
from support.everyday import PROGRAMS

NATIVELY = """
import contextlib, io, json, sys
printed = {}
for name, program in json.load(sys.stdin).items():
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(program, {"__name__": "__main__"})
    printed[name] = output.getvalue().strip()
print(json.dumps(printed))
"""


@pytest.fixture(autouse=True)
def little_fuel(monkeypatch):
    monkeypatch.setattr(interpreter, "FUEL", 10**9)
    monkeypatch.setattr("counterpanel_engine.sandbox.functions.CALL_FUEL", 10**9)


def test_everyday_programs_print_what_python_prints():
    native = json.loads(subprocess.check_output([sys.executable, "-c", NATIVELY], input=json.dumps(PROGRAMS).encode()))
    ran = {name: run_program(program) for name, program in PROGRAMS.items()}
    assert {name: each.error or each.output for name, each in ran.items()} == native


def test_the_last_printed_line_is_the_value():
    ran = run_program("import math\nprint('working')\nprint(math.isqrt(1764))")
    assert (ran.value, ran.output, ran.error) == ("42", "working\n42", None)


def test_float_noise_is_not_part_of_the_value():
    values = [run_program(f"print({each})").value for each in ("100 * 1.1", "1 - 0.9", "1.00000001", "1 / 4")]
    assert values == ["110", "0.1", "1.00000001", "0.25"]


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("print(1)\nwhile True: pass", "time"),
        ("print(len('x' * 10**9))", "memory"),
        ("while True: print('x' * 1000)", "printed over"),
        ("import os\nos.abort()", "stopped"),
        (
            "import functools, sys\nsys.setrecursionlimit(10**6)\nf = functools.cache(lambda n: f(n + 1))\nf(0)",
            "recursion",
        ),
        ("import socket", "no module"),
        ("def f(): f()\nf()", "recursion"),
        ("print(1", "never closed"),
        ("x = 1", "printed nothing"),
    ],
)
def test_a_program_that_runs_away_or_fails_has_no_value(program, cause):
    ran = run_program(program)
    assert ran.value is None
    assert cause in ran.error.lower()
    assert run_program("print(1)").value == "1"


def test_work_is_counted_alike_each_time_and_sleep_is_free():
    source = "import time\ntime.sleep(10**6)\nsorted(str(n) for n in range(1000))"
    first, second = (interpreter.run("program", 10**9, source=source, names={}, result=None) for _ in range(2))
    assert first.fuel == second.fuel > 0


def test_no_run_sees_another():
    program = "import math\nmath.seen = getattr(math, 'seen', 0) + {}\nprint(math.seen)"
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: run_program(program.format(n)).value, range(8))) == list("01234567")


def test_a_process_that_died_is_replaced():
    run_program("print(1)")
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            if "counterpanel_engine.sandbox.worker" in child.cmdline():
                child.kill()
                child.wait()
    assert run_program("print(2)").value == "2"


def test_a_long_table_fits():
    rows = [{"id": n, "region": f"r{n % 4}", "units": 2, "price": 1.5, "note": "x"} for n in range(200_000)]
    assert run_program("print(sum(row['units'] for row in rows))", {"rows": rows}).value == "400000"


def test_files_and_the_environment_are_out_of_reach(tmp_path, monkeypatch):
    secret = tmp_path / "secret.txt"
    secret.write_text("ZEBRA")
    monkeypatch.setenv("SECRET", "ZEBRA")
    for program in (f"print(open({str(secret)!r}).read())", "import os\nprint(os.getenv('SECRET'))"):
        assert "ZEBRA" not in run_program(program).model_dump_json()


@pytest.mark.parametrize(
    ("source", "name", "arity"),
    [
        ("def helper(a): return a\ndef solve(a, b): return helper(a)\ndef main(): solve(1, 2)", "solve", 2),
        ("def solve(a): return helper(a)\ndef helper(a): return a", "solve", 1),
        ("class Solution:\n    def two_sum(self, a, b): return 1", "two_sum", 2),
        ("def add(a, b): return a\ndef check(f): assert f(1, 2)\ndef show(): print(add(1, 2))", "add", 2),
        ("Try this:\ndef f(a):\n    return a\nIt works well.", "f", 1),
    ],
)
def test_the_function_that_an_answer_provides(source, name, arity):
    code = Code(code_in(source))
    assert (code.function.name, code.function.least) == (name, arity)
    assert code.call_on([[1] * arity])[0].value == 1


@pytest.mark.parametrize(
    ("body", "ending", "shown"),
    [
        ("any(1 / x for x in xs)", "returned", "True"),
        ("next(x * y for x in xs for y in [5] if x)", "returned", "5"),
        ("map(str, xs)", "returned", "['1', '0']"),
        ("reversed(xs) == [0, 1]", "returned", "False"),
        ("[sum(g) + sum(g) for g in [(x for x in xs)]]", "returned", "[1]"),
        ("0 in reversed(xs), dict(zip(xs, xs)), '-'.join(str(x) for x in xs), [*enumerate(xs)]", "returned", "'1-0'"),
        ("pow(2, -1, 7), bytearray(xs), max(xs, key=xs.count), 2**70, {(1,): {2}}", "returned", "(4, b'"),
        ("len(range(10**10))", "not_run", "OverflowError"),
        ("2.0 ** 9999", "crashed", "OverflowError"),
        ("__import__('numpy')", "not_run", "numpy"),
        ("list({str(x) for x in xs})", "not_run", "order of a set"),
        ("set(zip(xs, xs)).union([(2, 2)]).pop()", "not_run", "order of a set"),
        ("sum([0.1] * 10) == 1", "not_run", "rounding"),
        ("sorted({str(x) for x in xs}), list(set(xs)), sum([0.1] * 10)", "returned", "(['0', '1'], [0, 1], 1.0)"),
        ("xs.push(1)", "crashed", "AttributeError"),
        ("undefined(xs)", "crashed", "NameError"),
        ("f(xs)", "crashed", "RecursionError"),
        ("lambda: xs", "not_run", "plain data"),
    ],
)
def test_a_call_crashes_only_where_python_would(body, ending, shown):
    (call,) = Code(f"def f(xs):\n    return {body}").call_on([[[1, 0]]])
    assert (call.ending, shown in str(call)) == (ending, True)


@pytest.mark.parametrize(
    "source",
    [
        "T = {}\nfor k in (1, 2):\n    T[k] = 7\n    print(k)\ndef f(k): return T[k]",
        "T = {}\ndef fill(): T[1] = 7\nfill()\ndef f(k): return T[k]",
        "def f(k): return 6\ng = f\nf = lambda k: 7",
        "import pytest, numpy\ndef f(k): return 7\nk = int(input())\nshown = f(k)\nprint(shown)\nassert f(0) == 0",
        "def f(k): return 7\ndef main(): print(f(int(input())))\nmain()",
        "def f(k): return 7\n'''\ndef f(k): return 0\n'''",
    ],
)
def test_only_demonstrations_are_left_out(source):
    assert Code(source, "f()").call_on([[1]])[0].value == 7


@pytest.mark.parametrize(
    ("source", "results"),
    [
        ("def f(x, seen=[]):\n    seen.append(x)\n    return seen", ["[1]", "[1, 2], after the earlier calls"]),
        ("n = 0\ndef f(x):\n    global n\n    n += x\n    return n", ["1", "3, after the earlier calls"]),
        ("def f(x, memo={}):\n    return memo.setdefault(x, 2 * x)", ["2", "4"]),
    ],
)
def test_what_a_call_leaves_behind_meets_the_next(source, results):
    assert list(map(str, Code(source).call_on([[1], [2]]))) == results


@pytest.mark.parametrize(
    ("use", "why"),
    [
        ("numpy.sum(x)", "numpy"),
        ("os.getenv(x)", "environment"),
        ("sys.getsizeof(x)", "machine word"),
        ("struct.pack('2l', x, x)", "machine word"),
    ],
)
def test_code_that_needs_what_the_sandbox_lacks_is_not_called_wrong(use, why):
    with pytest.raises(CannotRun, match=why):
        Code(f"import numpy\nimport os, struct, sys\ndef f(x): return {use}")


@pytest.mark.parametrize(
    ("body", "argument", "ending", "runs_away"),
    [
        ("while n != 1: n = n % 2 * 2", 3, "crashed", False),
        ("while n != 0: n -= 2", 3, "not_run", True),
        ("while n != 0: n -= 2", 10**10, "not_run", False),
        ("i = 0\n    while i < 2**n:\n        i += 1", 40, "not_run", False),
        ("n = n if n < 2 else f(n - 1) + f(n - 2)", 60, "not_run", False),
        ("it = iter(range(10**9))\n    while next(it) < n: pass", 10**8, "not_run", False),
    ],
)
def test_slow_work_is_told_from_an_endless_loop(body, argument, ending, runs_away):
    (call,) = Code(f"def f(n):\n    {body}\n    return n").call_on([[argument]])
    assert (call.ending, call.runs_away) == (ending, runs_away)


@pytest.mark.parametrize(
    ("actual", "expected", "matches"),
    [
        ((1, [2]), [1, [2]], True),
        ({2, 1}, [1, 2], True),
        ({1: "a"}, {"1": "a"}, True),
        (0.1 + 0.2, 0.3, True),
        (2.0, 2, True),
        (1, True, False),
        ("1", 1, False),
        ([2, 1], [1, 2], False),
        ({1}, [1, 1], False),
        (10**17 + 1, 1e17, False),
        (None, [], False),
    ],
)
def test_results_are_compared_as_json_can_state_them(actual, expected, matches):
    assert is_as_expected(actual, expected) == matches
