"""Scripted models: they fill any schema with distinct sentences, and a test overrides what it cares about."""

import json
import random
import threading
from dataclasses import dataclass, field
from itertools import product

from counterpanel.userdata import home
from counterpanel_engine.domain.protocol import User
from counterpanel_engine.planning.planner import make_plan
from counterpanel_engine.planning.sizing import estimated_inspection
from counterpanel_engine.protocols.registry import PROTOCOLS
from counterpanel_engine.running import runner
from counterpanel_engine.store.store import open_store
from counterpanel_models.port import Delta, Model, Reply
from counterpanel_models.scheduler import Scheduler
from counterpanel_resources import load

_WORDS = ["".join(parts) for parts in product("bdgkmp", ("ala", "eno", "iru", "osa", "ute"))]
_STEPS = {
    "worksheet": "read",
    "leaning": "frame",
    "options": "options",
    "needs": "needs",
    "passage": "document",
    "specialists": "hire",
    "arguments": "report",
    "oppositions": "review",
    "rulings": "judge",
    "other_course": "opinion",
    "marks": "sift",
    "claims": "blind",
    "attacks": "critique",
    "rests_on": "grounds",
    "doubt": "final",
    "would_reverse": "synthesis",
    "working": "solve",
    "approach": "search",
    "program": "program",
    "code": "code",
    "cases": "cases",
    "failure_modes": "modes",
    "assessments": "assess",
    "answer": "answer",
}
_USUAL = {
    "worksheet": "Nothing to test.",
    "leaning": 0,
    "can_be_costed": "no",
    "answer": "42",
    "program": "print(6 * 7)",
}


def model(name, family=None, *, local=False, **more):
    return Model(f"lab:{name}", name, name, family, None if local else "lab", **more)


QWEN, GEMMA, MISTRAL = (model(name, name) for name in ("qwen", "gemma", "mistral"))


@dataclass
class Asked:
    model: str
    prompt: str
    schema: dict
    system: str = ""
    reply: dict = field(default_factory=dict)
    """A usable reply, for the script to change."""

    @property
    def step(self):
        return next((step for key, step in _STEPS.items() if key in self.schema.get("properties", {})), "prose")

    @property
    def seat(self):
        """The letter of a specialist or panelist."""
        for letter, method in zip("ABCDEFGH", load("methods")["method"], strict=True):
            if method["instruction"] in self.prompt or f"You are panelist {letter}" in self.prompt:
                return letter
        return None

    @property
    def is_retry(self):
        return "could not be used" in self.prompt


class Author:
    """`script(asked)` may change `asked.reply`, or return raw text or a Reply to send instead."""

    def __init__(self, script=None):
        self.script = script or (lambda asked: None)
        self.asked = []
        self._random = random.Random(0)
        self._lock = threading.Lock()

    def sentence(self):
        return " ".join(self._random.sample(_WORDS, 7)).capitalize() + "."

    def fill(self, schema):
        if "enum" in schema:
            return schema["enum"][0]
        if schema["type"] == "object":
            return {key: self.fill(part) for key, part in schema["properties"].items()}
        if schema["type"] == "array":
            least = int(schema["description"].split(" to ")[-2].split()[-1])
            return [self.fill(schema["items"]) for _ in range(least)]
        return self.sentence()

    def answer(self, asked):
        with self._lock:
            self.asked.append(asked)
            if asked.schema:
                asked.reply = self.fill(asked.schema)
                asked.reply |= {key: value for key, value in _USUAL.items() if key in asked.reply}
            if "options" in asked.reply:
                asked.reply["options"] = ["Go ahead", "Wait a month"]
            if asked.step == "document":
                asked.reply["passage"] = 0
            if asked.step == "critique":
                asked.reply["attacks"] = [self.fill(asked.schema["properties"]["attacks"]["items"])]
            if asked.step in ("final", "critique") and "position" in asked.reply:
                asked.reply["position"] = asked.prompt.split(" answered: ")[1].split("\n")[0]
        said = self.script(asked)
        return said if isinstance(said, Reply) else Reply(json.dumps(asked.reply) if said is None else said, "stop")

    def at(self, step):
        return [asked for asked in self.asked if asked.step == step]


class ScriptedBackend:
    def __init__(self, author):
        self.author = author

    def complete(self, model, calls, emit):
        for index, call in enumerate(calls):
            reply = self.author.answer(Asked(model.name, call.prompt, call.schema, call.system))
            emit(index, Delta(reply.text))
            emit(index, reply)

    def is_loaded(self, model):
        return False

    def close(self):
        pass


def schema_in(prompt):
    return json.JSONDecoder().raw_decode(prompt.rpartition("Follow this schema:\n")[2])[0]


def reply_to(prompt, author):
    """As a chat window would, for a manual or a command seat."""
    return f"Sure, here it is:\n```json\n{author.answer(Asked('chat', prompt, schema_in(prompt))).text}\n```\n"


def setup_of(request):
    return PROTOCOLS[request.kind].prepare(request)


def brief_of(request):
    return setup_of(request).brief()


def plan_of(request, *how):
    return make_plan(setup_of(request), *how)


def run_on(request, models, local, remote=None, listener=lambda event: None, cancel=None, origin=None, **user):
    setup = setup_of(request)
    plan = make_plan(setup, models, estimated_inspection)
    scheduler = Scheduler(local, remote or local, cancel or threading.Event())
    with open_store(home.store_path()) as store:
        return runner.execute(setup, models, plan, scheduler, store, listener, User(**user), origin)


def run_scripted(request, script=None, models=(QWEN,), **more):
    author = Author(script)
    return run_on(request, models, ScriptedBackend(author), **more), author


def attempts_of(run):
    with open_store(home.store_path()) as store:
        return store.attempts(run.id)


def codes(run):
    return [warning.code for warning in run.warnings]
