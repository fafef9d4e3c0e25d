"""Runs model-written Python with no files, environment or network, and with limits on time and memory."""

import re
from datetime import datetime

from pydantic import BaseModel

SECONDS = 1.5
MEMORY_BYTES = 128 * 2**20
_OUTPUT_BYTES = 64 * 2**10
_SHOWN_CHARS = 2000
# A fixed clock and seed, so that a stored program gives the same result again.
_NOW = datetime(2000, 1, 1)
_FLOAT_NOISE = re.compile(r"\d+\.\d*(0{7}|9{7})\d{1,3}\b")


class Execution(BaseModel):
    output: str
    value: str | None
    """The last line printed, if the program ran to its end. 66.00000000000001 is given as 66."""
    error: str | None


def run_program(program: str) -> Execution:
    import pydantic_monty as monty

    printed = monty.CollectString(max_bytes=_OUTPUT_BYTES)
    error = None
    try:
        with (
            monty.Monty(max_processes=1, request_timeout=10 * SECONDS) as pool,
            pool.checkout(
                limits={"max_feed_duration_secs": SECONDS, "max_memory": MEMORY_BYTES},
                os_policy={"datetime": _NOW, "sleep": "zero", "random_start": {"seed": 0}},
            ) as interpreter,
        ):
            interpreter.feed_run(program, print_callback=printed)
    except monty.MontyError as failure:
        error = " ".join(str(failure).split())[:300] or type(failure).__name__
    lines = printed.output.strip().splitlines()
    if error is None and not lines:
        error = "it printed nothing"
    return Execution(
        output=printed.output.strip()[-_SHOWN_CHARS:],
        value=None if error else _FLOAT_NOISE.sub(_rounded, lines[-1].strip()[:_SHOWN_CHARS]),
        error=error,
    )


def _rounded(number: re.Match[str]) -> str:
    fills_a_float = len(number[0].replace(".", "").lstrip("0")) >= 15
    return f"{float(number[0]):.13g}" if fills_a_float else number[0]
