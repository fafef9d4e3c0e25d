"""Runs a review through the command line of this checkout or another."""

import json
import os
import subprocess
import sys
from pathlib import Path

THIS = Path(__file__).resolve().parents[2]


def review(checkout, home, question, *more, **given):
    """Each of `given` is a flag with its values. The checkout's own .venv is used, if it has one."""
    checkout = checkout.resolve()
    python = own if (own := checkout / ".venv/bin/python").exists() else sys.executable
    flags = [str(part) for flag, values in given.items() for value in values for part in (f"--{flag}", value)]
    source = os.pathsep.join(str(checkout / each) for each in ("app", "engine", "models", "resources"))
    environment = os.environ | {"COUNTERPANEL_HOME": str(home), "PYTHONPATH": source}
    command = [python, "-m", "counterpanel", "review", question, *flags, *more, "--seed", "1", "--yes", "--json"]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
    if ended.returncode not in (0, 3):
        raise SystemExit(f"The review on {checkout} failed: {ended.stderr[-1000:]}")
    return json.loads(ended.stdout)
