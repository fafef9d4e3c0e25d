"""Runs a whole program, whose value is the last line that it prints."""

import re
from collections.abc import Mapping

from pydantic import BaseModel

from counterpanel_engine.sandbox import interpreter

_SHOWN_CHARS = 2000
_FLOAT_NOISE = re.compile(r"\d+\.\d*(0{7}|9{7})\d{1,3}\b")


class Execution(BaseModel):
    output: str
    value: str | None
    """The last line printed, if the program ran to its end. 66.00000000000001 is given as 66."""
    error: str | None


def run_program(program: str, names: Mapping[str, object] | None = None) -> Execution:
    ran = interpreter.run("program", interpreter.FUEL, source=program, names=dict(names or {}), result=None).only
    lines = ran.printed.strip().splitlines()
    error = ran.limit or ran.error or (None if lines else "it printed nothing")
    if error is None and len(lines[-1]) > _SHOWN_CHARS:
        error = f"its last line was over {_SHOWN_CHARS} characters long"
    return Execution(
        output=ran.printed.strip()[-_SHOWN_CHARS:],
        value=None if error else _FLOAT_NOISE.sub(_rounded, lines[-1].strip()),
        error=error,
    )


def _rounded(number: re.Match[str]) -> str:
    fills_a_float = len(number[0].replace(".", "").lstrip("0")) >= 15
    return f"{float(number[0]):.13g}" if fills_a_float else number[0]
