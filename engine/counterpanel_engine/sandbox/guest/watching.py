"""Watches code as it runs: what it prints, which lines it reaches, and whether it meets a limit of the sandbox."""

import io
import re
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

SOLUTION, TESTS = "<solution>", "<tests>"
_OUTPUT_CHARS, _ERROR_CHARS = 64 * 2**10, 300
# Errors that an ordinary 64-bit Python, with its files and packages, might not raise.
_NOT_PYTHONS = re.compile(
    r"OverflowError: .*(\bC \w|ssize_t|index-sized|too long|too large(?! to convert to float|')"
    r"|platform|too many|exceed)"
    r"|RecursionError: Stack overflow|ValueError: .*sys\.maxsize|LookupError: unknown encoding"
    r"|RuntimeError: can't start new thread|AttributeError: module '(os|sys|time|threading|hashlib|ast|unittest)'"
)


class OverLimit(BaseException):
    """Not an Exception, so that a program's own handlers let it pass."""


class Output(io.StringIO):
    def __init__(self, *, kept: bool) -> None:
        super().__init__()
        self._kept = kept

    def write(self, text: str) -> int:
        if self._kept and self.tell() + len(text) > _OUTPUT_CHARS:
            raise OverLimit(f"it printed over {_OUTPUT_CHARS:,} characters")
        return super().write(text) if self._kept else len(text)


def described(error: BaseException) -> str:
    try:
        said = " ".join(str(error)[: 2 * _ERROR_CHARS].split())
    except Exception:
        said = ""
    return f"{type(error).__name__}: {said}".removesuffix(": ")[:_ERROR_CHARS]


def limit_in(error: BaseException) -> str:
    """Empty if the error is the code's own."""
    if isinstance(error, OverLimit):
        return str(error)
    if isinstance(error, MemoryError):
        return "it ran out of memory"
    if isinstance(error, ImportError | OSError | EOFError | SyntaxError):
        return described(error)
    may_be = isinstance(error, OverflowError | RuntimeError | ValueError | AttributeError) or type(error) is LookupError
    return described(error) if may_be and _NOT_PYTHONS.match(described(error)) else ""


class Watch:
    def __init__(self) -> None:
        self._lines: list[int] = []
        self._limit = ""
        self._monitoring: Any = vars(sys)["monitoring"]

    def start(self) -> None:
        tool, events = self._monitoring.COVERAGE_ID, self._monitoring.events
        self._monitoring.use_tool_id(tool, "sandbox")
        self._monitoring.register_callback(tool, events.LINE, self._reached)
        self._monitoring.register_callback(tool, events.RAISE, self._raised)
        self._monitoring.set_events(tool, events.LINE | events.RAISE)

    def outcome(self, action: Callable[[], object], *, printing: bool = False) -> dict[str, Any]:
        self._lines, self._limit = [], ""
        self._monitoring.restart_events()
        sys.stdout = output = Output(kept=printing)
        found: dict[str, Any] = {}
        try:
            found["value"] = action()
        except BaseException as error:
            found |= {"error": described(error), "raised": error}
            self._limit = limit_in(error) or self._limit
        printed = "" if output.closed else output.getvalue()
        return found | {"printed": printed, "limit": self._limit, "lines": self._lines}

    def _reached(self, code: CodeType, line: int) -> object:
        if code.co_filename == SOLUTION:
            self._lines.append(line)
        return self._monitoring.DISABLE

    def _raised(self, code: CodeType, offset: int, error: BaseException) -> None:
        # The code's own handler would hide that the sandbox lacked something.
        if code.co_filename == SOLUTION and not self._limit:
            self._limit = limit_in(error)
