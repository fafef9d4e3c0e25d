"""The work that speed.py times, and the product's side of it."""

import os
import random
import re
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from unittest.mock import patch

import counterpanel
from counterpanel.service import runs
from counterpanel.userdata.settings import Settings
from counterpanel_engine.forms import contract
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.protocols.review.protocol import REVIEW
from counterpanel_engine.rounds import empty_replies
from counterpanel_models.local.backend import LocalBackend
from counterpanel_models.local.worker.native import NativeModel
from counterpanel_models.local.worker.vocabulary import Vocabulary
from counterpanel_models.port import Call, Reply
from counterpanel_resources import load

# Every free line has a fixed number of characters, so a base model can neither ramble nor stop short.
LINES = {
    "SENTENCE": r'" " [^ \n] [^\n]{38} ".\n"',
    "PHRASE": r'" " [^ \n] [^\n]{24} "\n"',
    "NAME": r'" " [^ \n] [^\n]{16} "\n"',
    "CODE": r'"print(" [0-9]{3} ")\n"',
}
_IN_LARK = "".join(f"{name}: " + re.sub(r"\[.*?\]", r"/\g<0>/", rule) + "\n" for name, rule in LINES.items())
_TOPICS = ("sign-ups", "refunds", "support emails", "orders", "visits from search", "returning customers", "reviews")
_REMARKS = ("after a newsletter", "with no clear cause", "during a holiday", "when the site was slow", "as expected")


@dataclass
class Made:
    """One call of the product's, for a peer to repeat."""

    call: Call
    reply: Reply


@dataclass
class Recording:
    batches: list[tuple[str, list[Made]]] = field(default_factory=list)
    """Each is a model's path and the calls that could be made at once."""
    seconds: float = 0
    native_seconds: float = 0

    @property
    def replies(self):
        return [each.reply for _, batch in self.batches for each in batch]


@cache
def vocabulary_of(path):
    return Vocabulary(NativeModel(str(path), vocabulary_only=True))


def notes(path, tokens, counted=lambda text: text):
    """Made-up weekly notes, as many as bring `counted(notes)` to that many of the model's tokens."""
    chance, text = random.Random(0), ""
    while len(vocabulary_of(path).tokenize(counted(text))) < tokens:
        topic, remark = chance.choice(_TOPICS), chance.choice(_REMARKS)
        text += f"In week {text.count(chr(10)) + 1} there were {chance.randint(5, 90)} {topic}, {remark}.\n"
    return text


def review(path):
    example = load("examples")["review"]

    def whole(text):
        return REVIEW.take(**example, attachments=[Attachment(name="notes.txt", text=text)]).brief()

    return _timed(counterpanel.review, example, notes(path, 800, whole), [path], memory_gb=None)


def swapping_panel(paths, tokens=3000):
    return _timed(counterpanel.panel, load("examples")["panel"], notes(paths[0], tokens), paths, memory_gb=0.001)


def _timed(protocol, example, attached, paths, memory_gb):
    recording, backends = Recording(), []

    class Recorder(LocalBackend):
        def __init__(self, _, *more):
            # The budget goes to the back end alone: in the settings it would also cut the attachment.
            super().__init__(memory_gb and int(memory_gb * 1e9), *more)
            backends.append(self)

        def complete(self, model, calls, emit):
            replies = {}

            def keep(index, update):
                replies.update({index: update} if isinstance(update, Reply) else {})
                emit(index, update)

            super().complete(model, calls, keep)
            recording.batches.append((model.ref, [Made(call, replies[index]) for index, call in enumerate(calls)]))

    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(patch.dict(os.environ, COUNTERPANEL_HOME=str(home)))
        stack.enter_context(patch.object(contract, "TERMINALS", _IN_LARK))
        stack.enter_context(patch.object(empty_replies, "check", lambda items, prompt: None))
        stack.enter_context(patch.object(runs, "LocalBackend", Recorder))
        # A file is hashed once in its life, not once a run.
        stack.enter_context(patch.object(runs, "with_hashes", list))
        Settings(gpu_layers=0).save()
        (home / "notes.txt").write_text(attached)
        started = time.monotonic()
        run = protocol(example["question"], options=example["options"], attach=home / "notes.txt", models=paths, seed=1)
        recording.seconds = time.monotonic() - started
    lost = [each.text for each in run.warnings if each.code in ("seat-dropped", "seat-replaced")]
    if run.status != "completed" or lost or run.attachments[0].note:
        raise SystemExit(f"The product's run was not whole: {run.error or lost or run.attachments[0].note}")
    recording.native_seconds = backends[0].native_seconds
    return recording
