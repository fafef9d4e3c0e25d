"""The work that speed.py times, and the product's side of it."""

import os
import sys
import tempfile
import time
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

import counterpanel
from counterpanel.cli.main import main
from counterpanel.service import runs
from counterpanel.userdata.settings import Settings
from counterpanel_engine.rounds.events import Found
from counterpanel_engine.rounds.seating import by_ability
from counterpanel_models.gguf.describe import describe_file
from counterpanel_models.local.backend import LocalBackend
from counterpanel_models.port import Call, Reply

QUESTION = "Should we take the 3-year lease at Mill Street for a second site?"
OPTIONS = ["Sign the lease", "Negotiate first", "Do not sign"]
_COSTS = ("read_tokens", "reply_tokens", "forced_tokens", "read_seconds", "write_seconds", "load_seconds")


@dataclass(frozen=True)
class Work:
    models: list[str]
    """The largest first, as they sit by default."""
    files: list[str]

    @classmethod
    def found_in(cls, trio, case):
        models = by_ability(map(describe_file, sorted(trio.resolve().glob("*.gguf"))))
        if len(models) != 3:
            raise SystemExit(f"{trio} holds {len(models)} models, not 3.")
        return cls([each.ref for each in models], [str(each) for each in sorted(case.resolve().iterdir())])


@dataclass
class Recording:
    batches: list[tuple[str, list[tuple[Call, Reply]]]] = field(default_factory=list)
    """Each is a model's path and the calls that could be made at once."""
    seconds: float = 0
    checked_seconds: float = 0
    """Until the last of the check's findings showed."""

    @property
    def busiest_batch(self):
        return [max(self.batches, key=lambda each: len(each[1]))]

    @property
    def profile(self):
        replies = [reply for _, batch in self.batches for _, reply in batch]
        costs = {name: round(sum(getattr(each, name) for each in replies)) for name in _COSTS}
        return {"seconds": round(self.seconds, 1), "calls": len(replies), **costs}


def review(work, report=None):
    recording = Recording()

    class Recorder(LocalBackend):
        def complete(self, model, calls, emit):
            replies = {}

            def keep(index, update):
                replies.update({index: update} if isinstance(update, Reply) else {})
                emit(index, update)

            super().complete(model, calls, keep)
            recording.batches.append((model.ref, [(call, replies[index]) for index, call in enumerate(calls)]))

    def hear(event):
        if isinstance(event, Found):
            recording.checked_seconds = time.monotonic() - started

    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(patch.dict(os.environ, COUNTERPANEL_HOME=home))
        stack.enter_context(patch.object(runs, "LocalBackend", Recorder))
        # A file is hashed once in its life, not once a run.
        stack.enter_context(patch.object(runs, "with_hashes", list))
        # The default seating, on a machine that may hold other models too.
        seated = [describe_file(Path(each)) for each in work.models]
        stack.enter_context(patch.object(runs, "resolve_models", lambda *_: seated))
        Settings(gpu_layers=0).save()
        started = time.monotonic()
        run = counterpanel.review(QUESTION, options=OPTIONS, attach=work.files, seed=1, on_event=hear)
        recording.seconds = time.monotonic() - started
        if report:
            with redirect_stdout(sys.stderr):
                main(["runs", "export", run.id, "-o", str(report)])
    if run.status != "completed" or not recording.checked_seconds:
        raise SystemExit(f"The product's run was not whole: {run.error or 'the check found nothing'}")
    return recording
