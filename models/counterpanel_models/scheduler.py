"""Runs a round of calls: one local model and one manual seat at a time, remote seats alongside.

The next model is not loaded early: that saves about 4 s, but needs memory for two and would skew a comparison's times.
"""

import queue
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from counterpanel_models.errors import Cancelled
from counterpanel_models.port import Backend, Call, Delta, Model, Reply

_POLL_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Job:
    """The callbacks run on the thread that called `Scheduler.run`."""

    model: Model
    call: Call
    on_start: Callable[[], None]
    on_delta: Callable[[Delta], None]
    on_reply: Callable[[Reply], "Job | None"]
    """May return a follow-up, which runs before its model is unloaded."""


@dataclass(frozen=True)
class _BatchEnded:
    model: Model
    error: Exception | None


_Inbox = queue.SimpleQueue[tuple[Job, Delta | Reply] | _BatchEnded]


class Scheduler:
    def __init__(self, local: Backend, remote: Backend, cancel: threading.Event) -> None:
        self._local = local
        self._remote = remote
        self._cancel = cancel

    def run(self, jobs: Sequence[Job], on_tick: Callable[[], None]) -> None:
        waiting = list(jobs)
        inbox: _Inbox = queue.SimpleQueue()
        running: list[Model] = []
        while waiting or running:
            if self._cancel.is_set():
                raise Cancelled
            for batch in self._startable(waiting, running):
                waiting = [job for job in waiting if job not in batch]
                running.append(batch[0].model)
                self._start(batch, inbox)
            on_tick()
            try:
                message = inbox.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(message, _BatchEnded):
                running.remove(message.model)
                if message.error:
                    raise message.error
                continue
            job, update = message
            if isinstance(update, Delta):
                job.on_delta(update)
            elif follow_up := job.on_reply(update):
                waiting.insert(0 if job.model.is_manual else len(waiting), follow_up)

    def close(self) -> None:
        self._local.close()
        self._remote.close()

    def _startable(self, waiting: list[Job], running: list[Model]) -> list[list[Job]]:
        batches = [[job] for job in waiting if not job.model.is_local and not job.model.is_manual]
        if not any(model.is_manual for model in running):
            batches += [[job] for job in waiting if job.model.is_manual][:1]
        local = [job.model for job in waiting if job.model.is_local]
        if local and not any(model.is_local for model in running):
            chosen = max(local, key=self._local.is_loaded)
            batches.append([job for job in waiting if job.model == chosen])
        return batches

    def _start(self, batch: list[Job], inbox: _Inbox) -> None:
        model = batch[0].model
        backend = self._local if model.is_local else self._remote

        def work() -> None:
            failure = None
            try:
                backend.complete(model, [job.call for job in batch], lambda i, u: inbox.put((batch[i], u)))
            except Exception as error:
                failure = error
            inbox.put(_BatchEnded(model, failure))

        for job in batch:
            job.on_start()
        threading.Thread(target=work, daemon=True).start()
