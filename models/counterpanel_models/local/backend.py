"""Local models: a worker for each resident model, as many as memory allows."""

import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from counterpanel_models import machine
from counterpanel_models.errors import InputError
from counterpanel_models.local.process import WorkerDied, WorkerProcess
from counterpanel_models.port import Call, Delta, Emit, Model, Reply


@dataclass(frozen=True)
class Inspection:
    prompt_tokens: int
    has_template: bool
    thinks: bool


def inspect_model(model: Model, system: str, prompt: str) -> Inspection:
    """Counts a prompt with the model's own template and vocabulary. No weights are loaded."""
    worker = WorkerProcess(model)
    try:
        (answer,) = worker.request({"type": "inspect", "system": system, "prompt": prompt})
    except WorkerDied as death:
        answer = {"type": "failed", "error": str(death)}
    finally:
        worker.stop()
    if answer.pop("type") == "failed":
        raise InputError(f"{model.name} cannot be used: {answer['error']}. Download it again or pick another.")
    return Inspection(**answer)


class LocalBackend:
    def __init__(self, memory_bytes: int | None = None) -> None:
        self._memory = machine.free_memory() if memory_bytes is None else memory_bytes
        self._workers: dict[Model, WorkerProcess] = {}  # least recently used first
        self._just_crashed: set[Model] = set()
        self._lock = threading.Lock()
        self._closed = False

    def is_loaded(self, model: Model) -> bool:
        return model in self._workers

    def complete(self, model: Model, calls: Sequence[Call], emit: Emit) -> None:
        numbered = dict(enumerate(calls))
        if model in self._just_crashed:
            # One at a time, so that the call that caused the crash cannot cost the others a second attempt.
            self._just_crashed.remove(model)
            for index, call in numbered.items():
                self._run_batch(model, {index: call}, emit)
        else:
            self._run_batch(model, numbered, emit)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._workers:
                self._workers.popitem()[1].stop()

    def _run_batch(self, model: Model, calls: dict[int, Call], emit: Emit) -> None:
        indices = list(calls)
        written = dict.fromkeys(indices, "")
        failure = Reply("", "error")
        try:
            request = {"type": "complete", "calls": [asdict(call) for call in calls.values()]}
            for message in self._worker(model).request(request):
                if message["type"] == "failed":
                    failure = Reply("", "error", message["error"])
                    continue
                index = indices[message["index"]]
                if message["type"] == "reply":
                    del written[index]
                    emit(index, Reply(**message["update"]))
                else:
                    delta = Delta(**message["update"])
                    written[index] += "" if delta.thinking else delta.text
                    emit(index, delta)
        except WorkerDied as death:
            self._just_crashed.add(model)
            failure = Reply("", "crash", str(death))
        for index, text in written.items():
            emit(index, Reply(text, failure.finish, failure.error))

    def _worker(self, model: Model) -> WorkerProcess:
        with self._lock:
            if self._closed:
                raise WorkerDied("the run was stopped")
            worker = self._workers.pop(model, None)
            if worker and not worker.alive:
                worker.stop()
                worker = None
            while self._workers and self._needed([model, *self._workers]) > self._memory:
                self._workers.pop(next(iter(self._workers))).stop()
            self._workers[model] = worker or WorkerProcess(model)
            return self._workers[model]

    @staticmethod
    def _needed(models: list[Model]) -> int:
        return sum(machine.memory_needed(model, model.context or 0) for model in models)
