"""Runs code on the user's own tests."""

from collections.abc import Sequence

from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.audit.result import Counterexample, GivenTestsRun
from counterpanel_engine.sandbox.functions import CannotRun, Code
from counterpanel_engine.sandbox.values import is_as_expected, shown

_FAILURES_KEPT = 10


def written_call(name: str, arguments: Sequence[object]) -> str:
    return f"{name}({', '.join(map(shown, arguments))})"


def run_given_tests(source: str, request: AuditRequest) -> GivenTestsRun:
    total = len(request.tests)
    try:
        code = Code(source, request.problem)
    except CannotRun as why:
        return GivenTestsRun(total=total, passed=0, not_run=total, failures=[], unreached_lines=[], obstacle=str(why))
    calls = code.call_on([test.args for test in request.tests])
    not_run = [call.error for call in calls if call.ending == "not_run"]
    failures = [
        Counterexample(
            input=written_call(code.function.name, test.args),
            expected=shown(test.expected),
            actual=str(call),
            found_by="given test",
        )
        for test, call in zip(request.tests, calls, strict=True)
        if call.ending == "crashed" or (call.ending == "returned" and not is_as_expected(call.value, test.expected))
    ]
    return GivenTestsRun(
        total=total,
        passed=total - len(failures) - len(not_run),
        not_run=len(not_run),
        failures=failures[:_FAILURES_KEPT],
        unreached_lines=sorted(code.branches.difference(*(call.reached for call in calls))),
        obstacle=next(iter(not_run), None),
    )
