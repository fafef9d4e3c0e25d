"""What an unloaded model had read, kept on disk until it returns.

It holds the user's text. So the files have no name, and the system removes them however this process ends.
"""

import contextlib
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from counterpanel_models.local.process import WorkerDied, WorkerProcess
from counterpanel_models.port import Model
from counterpanel_models.system import machine

MOST_BYTES = 4 * 2**30
_SHARE_OF_FREE_DISK = 0.25


@dataclass(frozen=True)
class _Spill:
    file: IO[bytes]
    sizes: list[int]


class Spills:
    def __init__(self, folder: Path | None) -> None:
        """The system's temporary folder is often held in memory, so give one on disk."""
        self._folder = folder
        self._spills: dict[Model, _Spill] = {}

    def keep(self, model: Model, worker: WorkerProcess) -> None:
        """Over budget or on a full disk it keeps nothing, and the model reads its prompts again."""
        with contextlib.suppress(OSError, WorkerDied), contextlib.ExitStack() as unless_kept:
            free = machine.free_disk(self._folder or Path(tempfile.gettempdir()))
            room = min(MOST_BYTES - sum(sum(each.sizes) for each in self._spills.values()), free * _SHARE_OF_FREE_DISK)
            file = unless_kept.enter_context(tempfile.TemporaryFile(dir=self._folder))
            if sizes := worker.spill_into(file, int(room)):
                self._spills[model] = _Spill(file, sizes)
                unless_kept.pop_all()

    def give_back(self, model: Model, worker: WorkerProcess) -> None:
        if spill := self._spills.pop(model, None):
            with spill.file:
                spill.file.seek(0)
                worker.offer(spill.file, spill.sizes)

    def close(self) -> None:
        while self._spills:
            self._spills.popitem()[1].file.close()
